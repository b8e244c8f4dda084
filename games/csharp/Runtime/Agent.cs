// What a game does with an agent. Times are seconds on the game's clock.

using System;
using System.Collections.Generic;
using Aicc.Glue;

namespace Aicc
{
    /// <summary>One character that runs a behaviour. Disposing it halts nothing, so Stop it first.</summary>
    /// <remarks>
    /// Its own callbacks may read it. What they change, Stop and Dispose included, takes effect when the tick ends. One
    /// thread at a time may use it. Once it is gone, its members throw an ObjectDisposedException.
    /// </remarks>
    public abstract unsafe partial class Agent : Resource
    {
        internal readonly Schema OwnSchema;
        private readonly Crowd crowd;

        internal Agent(Schema schema, AiccBehaviour behaviour, ulong seed)
        {
            ulong id;
            schema.Accept(behaviour).Check(Native.aicc_agent_spawn(behaviour.Id, seed, &id));
            Id = id;
            OwnSchema = schema;
            Mirror = new byte[schema.BlackboardBytes];
            if (AiccStudio.IsAvailable) ShareMirror();
            TakeMirrorBack();
        }

        internal Agent(Membership membership)
        {
            crowd = membership.Crowd;
            Id = membership.Id;
            Index = membership.Index;
            OwnSchema = crowd.OwnSchema;
            Mirror = new byte[OwnSchema.BlackboardBytes];
            // It goes with its crowd.
            GC.SuppressFinalize(this);
        }

        /// <summary>Its place in the columns of its crowd, which never changes; or -1 if it is alone.</summary>
        public int Index { get; } = -1;

        /// <summary>Whether the state with this whole path, such as Combat.Melee, is active.</summary>
        public bool IsIn(string path)
        {
            byte active;
            fixed (byte* bytes = Native.Terminated(path, nameof(path))) Check(Native.aicc_agent_is_in(Id, bytes, &active));
            return active != 0;
        }

        /// <summary>Replaces what the list holds by the active states, parents first and layers in order.</summary>
        public void GetActiveStates(double now, List<ActiveState> states)
        {
            if (states == null) throw new ArgumentNullException(nameof(states));
            states.Clear();
            Native.Time time = Native.aicc_seconds(now);
            Session.Begin(states).End(this, Native.aicc_agent_states(Id, time, Callbacks.Visitor, IntPtr.Zero));
        }

        /// <summary>Replaces what the list holds by the running nodes, in the order of the file.</summary>
        public void GetRunningNodes(List<RunningNode> nodes)
        {
            if (nodes == null) throw new ArgumentNullException(nameof(nodes));
            nodes.Clear();
            Session.Begin(nodes).End(this, Native.aicc_agent_running_nodes(Id, Callbacks.Visitor, IntPtr.Zero));
        }

        /// <summary>All of the agent, in a form that survives edits of the behaviour and the game.</summary>
        public byte[] Save(double now)
        {
            using (LendMirror()) return SaveWith(Native.aicc_agent_save, now);
        }

        /// <summary>Gives it the name that the studio lists it by.</summary>
        public void SetLabel(string label)
        {
            fixed (byte* bytes = Native.Terminated(label, nameof(label))) Check(Native.aicc_agent_label(Id, bytes));
        }

        /// <summary>Keeps its latest ticks from now on, within so many bytes, in place of its earlier recording.</summary>
        /// <exception cref="AiccException">TooSmall: there are fewer than 1024 bytes.</exception>
        public void StartRecording(int bytes = 1 << 20) =>
            Check(Native.aicc_agent_start_recording(Id, (UIntPtr)Math.Max(bytes, 0)));

        /// <summary>Records no more ticks, and keeps those so far. From a callback, that tick is the last one.</summary>
        public void StopRecording() => Check(Native.aicc_agent_stop_recording(Id));

        /// <summary>The contents of an .air file, for aicc view and aicc run. A recording that is under way goes on.</summary>
        /// <exception cref="AiccException">Unknown: no recording was started.</exception>
        public byte[] GetRecording() => BytesFrom(Native.aicc_agent_recording);

        internal Status RunTick(object host, double now, Value* events, int count)
        {
            Native.Host native = OwnSchema.Host;
            Status status;
            Result result;
            Session session = Session.Begin(host, OwnSchema);
            fixed (byte* mirror = Mirror)
            fixed (bool* isMirrored = &IsMirrored)
            {
                result = Native.aicc_mirror_tick(
                    Id, mirror, (void*)Mirror.Length, isMirrored, &native, now, events, (void*)count, &status);
            }
            if (isFreed) IsMirrored = false;
            session.End(this, result);
            return status;
        }

        internal override Result Free(ulong id)
        {
            Result result = Native.aicc_agent_free(id);
            if (result != Result.Ok || isFreed) return result;
            isFreed = true;
            IsMirrored = false;
            if (sharedMirror.IsAllocated) sharedMirror.Free();
            crowd?.Forget(Index);
            return result;
        }
    }

    /// <summary>
    /// An agent of one schema. If the host throws, that call counts as false, zero or Failure, the work goes on to its
    /// end, and then an AiccException is thrown with the first exception inside. One with Result.Fault, from a graph
    /// that did not settle or a list that was too long, also comes after the work is done.
    /// </summary>
    /// <remarks>A member of a crowd is ticked, reloaded and restored only with its crowd.</remarks>
    public abstract unsafe class Agent<THost, TEvent> : Agent where THost : class where TEvent : struct, IEvent
    {
        /// <summary>For generated code.</summary>
        protected Agent(Schema schema, AiccBehaviour behaviour, ulong seed) : base(schema, behaviour, seed) { }

        /// <summary>For generated code.</summary>
        protected Agent(Membership membership) : base(membership) { }

        /// <summary>Keeps an event for its next tick, ahead of those that Tick is given. It is in its save.</summary>
        public void Send(TEvent sent)
        {
            EventBuffer buffer = EventBuffer.Empty();
            sent.WriteTo(buffer);
            fixed (Value* values = buffer.Values)
                Check(Native.aicc_agent_send(Id, OwnSchema.Id, values, (UIntPtr)buffer.Count));
        }

        /// <summary>Runs one tick.</summary>
        public Status Tick(THost host, double now) => RunTick(host, now, null, 0);

        /// <summary>Runs one tick with an event.</summary>
        public Status Tick(THost host, double now, TEvent sent)
        {
            EventBuffer buffer = EventBuffer.Empty();
            sent.WriteTo(buffer);
            fixed (Value* values = buffer.Values) return RunTick(host, now, values, buffer.Count);
        }

        /// <summary>Runs one tick with the events in a list or an array, in order.</summary>
        public Status Tick(THost host, double now, IReadOnlyList<TEvent> sent)
        {
            if (sent == null) throw new ArgumentNullException(nameof(sent));
            EventBuffer buffer = EventBuffer.Empty();
            for (int index = 0; index < sent.Count; index++) sent[index].WriteTo(buffer);
            fixed (Value* values = buffer.Values) return RunTick(host, now, values, buffer.Count);
        }

        /// <summary>Halts its actions and leaves its states. Its next tick starts afresh.</summary>
        public void Stop(THost host, double now)
        {
            Native.Host native = OwnSchema.Host;
            Native.Time time = Native.aicc_seconds(now);
            using (LendMirror())
            {
                Session session = Session.Begin(host, OwnSchema);
                native.User = Session.KeepHost(host);
                session.End(this, Native.aicc_agent_stop(Id, &native, time));
            }
        }

        /// <summary>Moves it onto an edited behaviour. What is gone is halted or left.</summary>
        /// <exception cref="AiccException">WrongSchema: another schema's class loaded the behaviour.</exception>
        public Reloaded Reload(AiccBehaviour edited, THost host, double now)
        {
            if (edited == null) throw new ArgumentNullException(nameof(edited));
            Native.Host native = OwnSchema.Host;
            Native.Reloaded report;
            Native.Time time = Native.aicc_seconds(now);
            using (LendMirror())
                Session.Begin(host, OwnSchema).End(this, Native.aicc_agent_reload(Id, edited.Id, &native, time, &report));
            GC.KeepAlive(edited);
            return new Reloaded(report);
        }

        /// <summary>Reloads it if its library has a newer version of its behaviour. If not, this gives null.</summary>
        public Reloaded? ReloadLatest(THost host, double now)
        {
            Native.Host native = OwnSchema.Host;
            Native.Reloaded report;
            byte moved;
            Native.Time time = Native.aicc_seconds(now);
            using (LendMirror())
                Session.Begin(host, OwnSchema).End(this, Native.aicc_agent_reload_latest(Id, &native, time, &moved, &report));
            return moved == 0 ? (Reloaded?)null : new Reloaded(report);
        }

        /// <summary>Becomes the saved agent, under its present behaviour.</summary>
        /// <exception cref="AiccException">BadData: the save is unsound, and nothing has changed.</exception>
        public Reloaded Restore(byte[] save, Actions actions, THost host, double now)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            Native.Host native = OwnSchema.Host;
            Native.Reloaded report;
            Native.Time time = Native.aicc_seconds(now);
            using (LendMirror())
            {
                Session.Begin(host, OwnSchema).End(
                    this, Native.aicc_agent_restore(Id, save, (UIntPtr)save.Length, actions, &native, time, &report));
            }
            return new Reloaded(report);
        }

        /// <summary>Runs the phase at this position in the schema.</summary>
        protected void RunPhaseAt(THost host, double now, int phase)
        {
            Native.Host native = OwnSchema.Host;
            Native.Time time = Native.aicc_seconds(now);
            using (LendMirror()) Session.Begin(host, OwnSchema).End(this, Native.aicc_agent_phase(Id, &native, time, phase));
        }
    }
}
