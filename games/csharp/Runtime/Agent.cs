// What a game does with an agent. Times are seconds on the game's clock.

using System;
using System.Collections.Generic;
using Aicc.Glue;

namespace Aicc
{
    /// <summary>One character that runs a behaviour. Disposing it halts nothing, so Stop it first.</summary>
    /// <remarks>
    /// Any member throws an AiccException with Result.Busy if the agent is inside another call, and an
    /// ObjectDisposedException once it is disposed.
    /// </remarks>
    public abstract unsafe partial class Agent : Resource
    {
        internal readonly ulong SchemaId;

        internal Agent(Schema schema, AiccBehaviour behaviour, ulong seed)
        {
            if (behaviour == null) throw new ArgumentNullException(nameof(behaviour));
            if (behaviour.Schema.Id != schema.Id)
                throw new AiccException(Result.WrongSchema, "the behaviour is for another schema than the agent");
            ulong id;
            behaviour.Check(Native.aicc_agent_spawn(behaviour.Id, seed, &id));
            Id = id;
            SchemaId = schema.Id;
        }

        /// <summary>Whether the state with this whole path, such as Combat.Melee, is active.</summary>
        public bool IsIn(string path)
        {
            if (path == null) throw new ArgumentNullException(nameof(path));
            byte active;
            fixed (byte* bytes = Native.Terminated(path)) Check(Native.aicc_agent_is_in(Id, bytes, &active));
            return active != 0;
        }

        /// <summary>Replaces what the list holds by the active states, parents first and layers in order.</summary>
        public void GetActiveStates(double now, List<ActiveState> states)
        {
            if (states == null) throw new ArgumentNullException(nameof(states));
            states.Clear();
            ulong id = Id, time = Native.aicc_seconds(now);
            Session outer = Session.Begin(this, states);
            Session.End(outer, Native.aicc_agent_states(id, time, Session.VisitStatePointer, IntPtr.Zero));
        }

        /// <summary>All of the agent, in a form that survives edits of the behaviour and the game.</summary>
        public byte[] Save(double now) => SaveWith(Native.aicc_agent_save, now);

        internal abstract void Dispatch(object host, ref Call call);

        internal override Result Free(ulong id) => Native.aicc_agent_free(id);
    }

    /// <summary>
    /// An agent of one schema. If the host throws, that call counts as false, zero or Failure, the work goes on to its
    /// end, and then an AiccException is thrown with the first exception inside. One with Result.Fault, from a graph
    /// that did not settle or a list that was too long, also comes after the work is done.
    /// </summary>
    public abstract unsafe class Agent<THost, TEvent> : Agent where THost : class where TEvent : struct, IEvent
    {
        /// <summary>For generated code.</summary>
        protected Agent(Schema schema, AiccBehaviour behaviour, ulong seed) : base(schema, behaviour, seed) { }

        /// <summary>Keeps an event for its next tick, ahead of those that Tick is given. It is in its save.</summary>
        public void Send(TEvent sent)
        {
            EventBuffer buffer = EventBuffer.Empty();
            sent.WriteTo(buffer);
            fixed (Value* values = buffer.Values)
                Check(Native.aicc_agent_send(Id, SchemaId, values, (UIntPtr)buffer.Count));
        }

        /// <summary>Runs one tick.</summary>
        public Status Tick(THost host, double now) => Tick(host, now, EventBuffer.Empty());

        /// <summary>Runs one tick with an event.</summary>
        public Status Tick(THost host, double now, TEvent sent)
        {
            EventBuffer buffer = EventBuffer.Empty();
            sent.WriteTo(buffer);
            return Tick(host, now, buffer);
        }

        /// <summary>Runs one tick with the events in a list or an array, in order.</summary>
        public Status Tick(THost host, double now, IReadOnlyList<TEvent> sent)
        {
            if (sent == null) throw new ArgumentNullException(nameof(sent));
            EventBuffer buffer = EventBuffer.Empty();
            for (int index = 0; index < sent.Count; index++) sent[index].WriteTo(buffer);
            return Tick(host, now, buffer);
        }

        /// <summary>Halts its actions and leaves its states. Its next tick starts afresh.</summary>
        public void Stop(THost host, double now)
        {
            Native.Host native;
            ulong id;
            Session outer = Begin(host, out id, out native);
            Session.End(outer, Native.aicc_agent_stop(id, &native, Native.aicc_seconds(now)));
        }

        /// <summary>Moves it onto an edited behaviour. What is gone is halted or left.</summary>
        /// <exception cref="AiccException">WrongSchema: another schema's class loaded the behaviour.</exception>
        public Reloaded Reload(AiccBehaviour edited, THost host, double now)
        {
            if (edited == null) throw new ArgumentNullException(nameof(edited));
            Native.Host native;
            Native.Reloaded report;
            ulong id, behaviour = edited.Id;
            Session outer = Begin(host, out id, out native);
            Session.End(outer, Native.aicc_agent_reload(id, behaviour, &native, Native.aicc_seconds(now), &report));
            GC.KeepAlive(edited);
            return new Reloaded(report);
        }

        /// <summary>Becomes the saved agent, under its present behaviour.</summary>
        /// <exception cref="AiccException">BadData: the save is unsound, and nothing has changed.</exception>
        public Reloaded Restore(byte[] save, Actions actions, THost host, double now)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            Native.Host native;
            Native.Reloaded report;
            ulong id, time = Native.aicc_seconds(now);
            Session outer = Begin(host, out id, out native);
            var length = (UIntPtr)save.Length;
            Session.End(outer, Native.aicc_agent_restore(id, save, length, actions, &native, time, &report));
            return new Reloaded(report);
        }

        /// <summary>Runs the phase at this position in the schema.</summary>
        protected void RunPhaseAt(THost host, double now, int phase)
        {
            Native.Host native;
            ulong id;
            Session outer = Begin(host, out id, out native);
            Session.End(outer, Native.aicc_agent_phase(id, &native, Native.aicc_seconds(now), phase));
        }

        /// <summary>Calls a condition, a query or an action.</summary>
        protected abstract void Invoke(THost host, ref Call call);

        /// <summary>Halts an action.</summary>
        protected abstract void Halt(THost host, ref Call call);

        /// <summary>Tells of a raised event.</summary>
        protected abstract void Raised(THost host, int index);

        /// <summary>Tells of a state that is entered.</summary>
        protected abstract void Entered(THost host, ref Call call);

        /// <summary>Tells of a state that is left.</summary>
        protected abstract void Left(THost host, ref Call call);

        /// <summary>Gives the group at this position in the schema, or null.</summary>
        protected virtual Group Lend(THost host, int index) => null;

        internal override void Dispatch(object host, ref Call call)
        {
            switch (call.Kind)
            {
                case CallKind.Function: Invoke((THost)host, ref call); break;
                case CallKind.Halt: Halt((THost)host, ref call); break;
                case CallKind.Raised: Raised((THost)host, call.Index); break;
                case CallKind.Entered: Entered((THost)host, ref call); break;
                case CallKind.Left: Left((THost)host, ref call); break;
                case CallKind.Group: call.Result = Value.Of(new Handle(Lend((THost)host, call.Index)?.Id ?? 0)); break;
            }
        }

        private Status Tick(THost host, double now, EventBuffer events)
        {
            Native.Host native;
            Status status;
            ulong id, time = Native.aicc_seconds(now);
            Session outer = Begin(host, out id, out native);
            fixed (Value* values = events.Values)
                Session.End(outer, Native.aicc_agent_tick(id, &native, time, values, (UIntPtr)events.Count, &status));
            return status;
        }

        /// <summary>Does all that may throw before the session begins, since nothing would end it.</summary>
        private Session Begin(THost host, out ulong id, out Native.Host native)
        {
            if (host == null) throw new ArgumentNullException(nameof(host));
            id = Id;
            native = new Native.Host { Schema = SchemaId, Dispatch = Session.DispatchPointer };
            return Session.Begin(this, host);
        }
    }
}
