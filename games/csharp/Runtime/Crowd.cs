// What a game does with a crowd. Times are seconds on the game's clock.

using System;
using System.Collections.Generic;
using System.ComponentModel;
using Aicc.Glue;

namespace Aicc
{
    /// <summary>
    /// Many agents of one behaviour, which tick together and have their variables in columns. It holds each member's
    /// host. Disposing it frees the members and halts nothing.
    /// </summary>
    /// <remarks>
    /// Its callbacks may write to its members, send to them, and stop or dispose them, which takes effect when the tick
    /// ends. They can neither read a member nor spawn one.
    /// </remarks>
    public abstract unsafe class Crowd<TAgent, THost, TEvent> : Crowd
        where TAgent : Agent<THost, TEvent> where THost : class where TEvent : struct, IEvent
    {
        /// <summary>For generated code.</summary>
        protected Crowd(Schema schema, AiccBehaviour behaviour) : base(schema, behaviour) { }

        /// <summary>The member with this Index, or null if there is none.</summary>
        public TAgent this[int index] => (TAgent)Remaining().AgentAt(index);

        /// <summary>Adds a member, whose random numbers follow from the seed. Dispose that to remove it.</summary>
        public TAgent Spawn(THost host, ulong seed = 0)
        {
            if (host == null) throw new ArgumentNullException(nameof(host));
            ulong id;
            UIntPtr index;
            Remaining();
            Check(Native.aicc_crowd_spawn(Id, seed, &id, &index));
            TAgent agent = NewAgent(new Membership(this, id, (int)index));
            Members.SetHost(agent.Index, host);
            Members.Add(agent);
            return agent;
        }

        /// <summary>Keeps an event for the next tick of every member.</summary>
        public void Broadcast(TEvent sent)
        {
            EventBuffer buffer = EventBuffer.Empty();
            sent.WriteTo(buffer);
            fixed (Value* values = buffer.Values)
                Check(Native.aicc_crowd_broadcast(Id, OwnSchema.Id, values, (UIntPtr)buffer.Count));
        }

        /// <summary>Becomes the saved crowd, under its present behaviour. The members that it had are freed.</summary>
        /// <param name="save">What Save gave.</param>
        /// <param name="actions">What becomes of the actions that were running.</param>
        /// <param name="hosts">Those of the saved members, by Index. That of a gap may be null.</param>
        /// <param name="now">The time on the new clock.</param>
        /// <exception cref="AiccException">BadData, or TooSmall if a member has no host. Nothing has changed.</exception>
        public Reloaded Restore(byte[] save, Actions actions, IReadOnlyList<THost> hosts, double now)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            if (hosts == null) throw new ArgumentNullException(nameof(hosts));
            var restored = new MemberTable(OwnSchema);
            for (int index = 0; index < hosts.Count; index++) restored.SetHost(index, hosts[index]);
            Native.Reloaded report;
            Result result;
            Native.Time time = Native.aicc_seconds(now);
            Session session = Session.Begin(restored.Hosts, OwnSchema);
            fixed (Native.Host* natives = restored.Natives)
            {
                result = Native.aicc_crowd_restore(
                    Id, save, (UIntPtr)save.Length, actions, natives, (UIntPtr)restored.Natives.Length, time, &report);
            }
            if (result == Result.Ok || result == Result.Callback || result == Result.Fault) Adopt(restored);
            session.End(this, result);
            return new Reloaded(report);
        }

        /// <summary>For generated code.</summary>
        protected abstract TAgent NewAgent(Membership membership);

        private void Adopt(MemberTable restored)
        {
            UIntPtr bound;
            // A callback may have disposed the crowd.
            if (Native.aicc_crowd_size(Id, null, &bound) != Result.Ok) return;
            restored.IndexBound = (int)bound;
            for (int index = 0; index < Math.Max(restored.IndexBound, restored.Hosts.Length); index++)
            {
                ulong id = 0;
                Native.aicc_crowd_member(Id, (UIntPtr)index, &id);
                if (id != 0) restored.Add(NewAgent(new Membership(this, id, index)));
                else restored.SetHost(index, null);
            }
            Members = restored;
        }
    }
}

namespace Aicc.Glue
{
    /// <summary>What a crowd does whatever its schema.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public abstract unsafe partial class Crowd : Resource
    {
        internal readonly Schema OwnSchema;
        internal MemberTable Members;

        internal Crowd(Schema schema, AiccBehaviour behaviour)
        {
            ulong id;
            schema.Accept(behaviour).Check(Native.aicc_crowd_new(behaviour.Id, &id));
            Id = id;
            OwnSchema = schema;
            Members = new MemberTable(schema);
        }

        /// <summary>How many members it has.</summary>
        public int Count => Remaining().Count;

        /// <summary>One more than the highest Index so far, which is the length that arrays need.</summary>
        public int IndexBound => Members.IndexBound;

        /// <summary>The studio lists a member without a label of its own by this name and its Index.</summary>
        public void SetLabel(string label)
        {
            fixed (byte* bytes = Native.Terminated(label, nameof(label))) Check(Native.aicc_crowd_label(Id, bytes));
        }

        /// <summary>Runs one tick of every member. It throws as an agent's Tick does, after all have run.</summary>
        public void Tick(double now)
        {
            Native.Time time = Native.aicc_seconds(now);
            Native.Host[] natives = Members.Natives;
            Session session = Begin();
            fixed (Native.Host* hosts = natives)
                End(session, Native.aicc_crowd_tick(Id, hosts, (UIntPtr)natives.Length, time));
        }

        /// <summary>Runs one tick of the members at whose Index the array is true. The others keep their events.</summary>
        public void Tick(double now, bool[] isDue)
        {
            if (isDue == null) throw new ArgumentNullException(nameof(isDue));
            if (isDue.Length < IndexBound) throw new ArgumentException("it is shorter than IndexBound", nameof(isDue));
            Native.Time time = Native.aicc_seconds(now);
            Native.Host[] natives = Members.Natives;
            var count = (UIntPtr)Math.Min(isDue.Length, natives.Length);
            Session session = Begin();
            fixed (Native.Host* hosts = natives)
            fixed (bool* due = isDue)
                End(session, Native.aicc_crowd_tick_where(Id, hosts, (byte*)due, count, time));
        }

        /// <summary>Writes the result of each member's last tick at its Index, as far as the array reaches.</summary>
        public void GetStatuses(Status[] statuses)
        {
            if (statuses == null) throw new ArgumentNullException(nameof(statuses));
            fixed (Status* first = statuses) Check(Native.aicc_crowd_statuses(Id, first, (UIntPtr)statuses.Length));
        }

        /// <summary>Moves every member onto an edited behaviour. The report has the sums.</summary>
        public Reloaded Reload(AiccBehaviour edited, double now)
        {
            if (edited == null) throw new ArgumentNullException(nameof(edited));
            Native.Reloaded report;
            Native.Time time = Native.aicc_seconds(now);
            Native.Host[] natives = Members.Natives;
            Session session = Begin();
            fixed (Native.Host* hosts = natives)
                End(session, Native.aicc_crowd_reload(Id, edited.Id, hosts, (UIntPtr)natives.Length, time, &report));
            GC.KeepAlive(edited);
            return new Reloaded(report);
        }

        /// <summary>Reloads it if its library has a newer version of its behaviour. If not, this gives null.</summary>
        public Reloaded? ReloadLatest(double now)
        {
            Native.Reloaded report;
            byte moved;
            Native.Time time = Native.aicc_seconds(now);
            Native.Host[] natives = Members.Natives;
            Session session = Begin();
            fixed (Native.Host* hosts = natives)
                End(session, Native.aicc_crowd_reload_latest(Id, hosts, (UIntPtr)natives.Length, time, &moved, &report));
            return moved == 0 ? (Reloaded?)null : new Reloaded(report);
        }

        /// <summary>All the members, with their indices and their waiting events.</summary>
        public byte[] Save(double now) => SaveWith(Native.aicc_crowd_save, now);

        /// <summary>Runs the phase at this position in the schema.</summary>
        protected void RunPhaseAt(double now, int phase)
        {
            Native.Time time = Native.aicc_seconds(now);
            Native.Host[] natives = Members.Natives;
            Session session = Begin();
            fixed (Native.Host* hosts = natives)
                End(session, Native.aicc_crowd_phase(Id, hosts, (UIntPtr)natives.Length, time, phase));
        }

        internal void Forget(int index) => Members.MarkLeaving(index);

        /// <summary>The members without those that were disposed, unless a call that is under way still has them.</summary>
        internal MemberTable Remaining()
        {
            if (Members.HasLeavers && Native.aicc_crowd_size(Id, null, null) != Result.Busy) Members.RemoveLeavers();
            return Members;
        }

        internal override Result Free(ulong id) => Native.aicc_crowd_free(id);

        private Session Begin() => Session.Begin(Members.Hosts, OwnSchema);

        private void End(Session session, Result result)
        {
            // After any error, asking the library again might replace its message.
            if (result == Result.Ok) Remaining();
            session.End(this, result);
        }
    }

    /// <summary>What a new member's object is made of.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public struct Membership
    {
        internal readonly Crowd Crowd;
        internal readonly ulong Id;
        internal readonly int Index;

        internal Membership(Crowd crowd, ulong id, int index) { Crowd = crowd; Id = id; Index = index; }
    }
}
