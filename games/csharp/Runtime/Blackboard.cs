// An agent's variables. A lone agent has them in a managed array between calls, so that using one costs no native call.

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

#pragma warning disable 1591 // Generated properties call these.

namespace Aicc
{
    public abstract unsafe partial class Agent
    {
        /// <summary>The bytes of its blackboard, laid out as aicc_mirror_pull says.</summary>
        internal readonly byte[] Mirror;

        /// <summary>Whether the mirror is what counts. It is not during a call, in a crowd, or once disposed.</summary>
        /// <remarks>The library flips it while it has the agent to itself, so two threads cannot both do so.</remarks>
        internal bool IsMirrored;

        private bool isFreed;
        private GCHandle sharedMirror;

        /// <summary>Pins the mirror until the agent is freed, so that the studio can read and set its variables.</summary>
        private void ShareMirror()
        {
            sharedMirror = GCHandle.Alloc(Mirror, GCHandleType.Pinned);
            Check(Native.aicc_mirror_share(Id, sharedMirror.AddrOfPinnedObject(), (UIntPtr)Mirror.Length));
        }

        /// <summary>Gives the library the variables, until the result is disposed.</summary>
        internal Loan LendMirror()
        {
            if (!IsMirrored) return default(Loan);
            fixed (byte* mirror = Mirror)
            fixed (bool* isMirrored = &IsMirrored)
                Check(Native.aicc_mirror_push(Id, mirror, (UIntPtr)Mirror.Length, isMirrored));
            return new Loan { Lender = this };
        }

        private void TakeMirrorBack()
        {
            if (isFreed) return;
            // If another thread has slipped a call in, giving up would lose what the behaviour has written.
            fixed (byte* mirror = Mirror)
            fixed (bool* isMirrored = &IsMirrored)
                while (Native.aicc_mirror_pull(Id, mirror, (UIntPtr)Mirror.Length, isMirrored) == Result.Busy) Thread.Yield();
        }

        internal struct Loan : IDisposable
        {
            public Agent Lender;

            public void Dispose() => Lender?.TakeMirrorBack();
        }
    }
}

namespace Aicc.Glue
{
    /// <summary>Its names begin with a small letter, as that of no generated property does.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public abstract unsafe class Blackboard
    {
        private const MethodImplOptions inline = MethodImplOptions.AggressiveInlining, apart = MethodImplOptions.NoInlining;

        private readonly Agent agent;

        protected Blackboard(Agent agent) { this.agent = agent; }

        protected bool readBool(int position, int at) => agent.IsMirrored ? agent.Mirror[at] != 0 : ask(position).Bool;
        protected int readInt(int position, int at) => agent.IsMirrored ? word(at) : ask(position).Int;
        protected float readFloat(int position, int at) => agent.IsMirrored ? number(at) : ask(position).Float;

        protected Vec2 readVec2(int position, int at) =>
            agent.IsMirrored ? new Vec2(number(at), number(at + 4)) : ask(position).Vec2;

        protected Vec3 readVec3(int position, int at) =>
            agent.IsMirrored ? new Vec3(number(at), number(at + 4), number(at + 8)) : ask(position).Vec3;

        protected Handle readHandle(int position, int at) => agent.IsMirrored
            ? new Handle(unchecked(((ulong)(uint)word(at + 4) << 32 | (uint)word(at)) - 1))
            : ask(position).Handle;

        // Each writes before it looks. So if a tick begins on another thread, that has the value or this throws.
        [MethodImpl(inline)]
        protected void write(int position, int at, bool value)
        {
            agent.Mirror[at] = (byte)(value ? 1 : 0);
            if (!agent.IsMirrored) tell(position, value);
        }

        [MethodImpl(inline)]
        protected void write(int position, int at, int value)
        {
            put(at, value);
            if (!agent.IsMirrored) tell(position, value);
        }

        [MethodImpl(inline)]
        protected void write(int position, int at, float value)
        {
            put(at, value);
            if (!agent.IsMirrored) tell(position, value);
        }

        protected void write(int position, int at, Vec2 value)
        {
            put(at, value.X);
            put(at + 4, value.Y);
            if (!agent.IsMirrored) tell(position, value);
        }

        protected void write(int position, int at, Vec3 value)
        {
            put(at, value.X);
            put(at + 4, value.Y);
            put(at + 8, value.Z);
            if (!agent.IsMirrored) tell(position, value);
        }

        protected void write(int position, int at, Handle value)
        {
            ulong bits = unchecked(value.Id + 1);
            put(at, unchecked((int)bits));
            put(at + 4, unchecked((int)(bits >> 32)));
            if (!agent.IsMirrored) tell(position, value);
        }

        /// <summary>A number that is none of the variants goes to the library, which says why it is refused.</summary>
        protected void writeVariant(int position, int at, int value, int variants)
        {
            bool fits = value >= 0 && value < variants;
            if (fits) put(at, value);
            if (!fits || !agent.IsMirrored) tell(position, Value.OfVariant(value));
        }

        // Variables are not aligned, and some processors cannot load a float that is not. So these go by bytes.
        [MethodImpl(inline)]
        private int word(int at)
        {
            byte[] bytes = agent.Mirror;
            return bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
        }

        [MethodImpl(inline)]
        private float number(int at)
        {
            int bits = word(at);
            return *(float*)&bits;
        }

        [MethodImpl(inline)]
        private void put(int at, int value)
        {
            byte[] bytes = agent.Mirror;
            unchecked
            {
                bytes[at] = (byte)value;
                bytes[at + 1] = (byte)(value >> 8);
                bytes[at + 2] = (byte)(value >> 16);
                bytes[at + 3] = (byte)(value >> 24);
            }
        }

        [MethodImpl(inline)]
        private void put(int at, float value) => put(at, *(int*)&value);

        private Value ask(int position)
        {
            Value value;
            agent.Check(Native.aicc_agent_get_at(agent.Id, agent.OwnSchema.Id, position, &value));
            return value;
        }

        // A Value takes time to clear, so only these have one among their locals.
        [MethodImpl(apart)] private void tell(int position, bool value) => tell(position, Value.Of(value));
        [MethodImpl(apart)] private void tell(int position, int value) => tell(position, Value.Of(value));
        [MethodImpl(apart)] private void tell(int position, float value) => tell(position, Value.Of(value));
        [MethodImpl(apart)] private void tell(int position, Vec2 value) => tell(position, Value.Of(value));
        [MethodImpl(apart)] private void tell(int position, Vec3 value) => tell(position, Value.Of(value));
        [MethodImpl(apart)] private void tell(int position, Handle value) => tell(position, Value.Of(value));

        private void tell(int position, Value value) =>
            agent.Check(Native.aicc_agent_set_at(agent.Id, agent.OwnSchema.Id, position, &value));
    }
}
