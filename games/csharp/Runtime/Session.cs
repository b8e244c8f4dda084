// The way back from native code. The callbacks are static, as IL2CPP demands, and no exception leaves them.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Aicc.Glue;

namespace Aicc
{
    /// <summary>One native call that may call back. A callback can tick another agent, so these nest.</summary>
    internal unsafe struct Session
    {
        // Static fields keep the delegates alive while native code has their addresses.
        private static readonly Native.Dispatch DispatchDelegate = Dispatch;
        private static readonly Native.Visit VisitStateDelegate = VisitState, VisitParamDelegate = VisitParam;
        private static readonly Native.MapHandle MapHandleDelegate = MapHandle;
        public static readonly IntPtr MapHandlePointer = Marshal.GetFunctionPointerForDelegate(MapHandleDelegate);
        public static readonly IntPtr DispatchPointer = Marshal.GetFunctionPointerForDelegate(DispatchDelegate);
        public static readonly IntPtr VisitStatePointer = Marshal.GetFunctionPointerForDelegate(VisitStateDelegate);
        public static readonly IntPtr VisitParamPointer = Marshal.GetFunctionPointerForDelegate(VisitParamDelegate);

        [ThreadStatic] private static Session current;

        private Agent agent;
        /// <summary>The host, the list to fill, or what maps handles.</summary>
        private object target;
        private Exception thrown;

        /// <summary>Gives the session that this one interrupts, to End it with.</summary>
        public static Session Begin(Agent agent, object target)
        {
            Session outer = current;
            current = new Session { agent = agent, target = target };
            return outer;
        }

        public static void End(Session outer, Result result)
        {
            Exception thrown = current.thrown;
            current = outer;
            if (thrown != null && result == Result.Ok) throw new AiccException(Result.Callback, thrown.Message, thrown);
            AiccException.Check(result, thrown);
        }

        [MonoPInvokeCallback(typeof(Native.Dispatch))]
        private static byte Dispatch(IntPtr host, IntPtr call)
        {
            try
            {
                current.agent.Dispatch(current.target, ref *(Call*)call);
                return 1;
            }
            catch (Exception exception)
            {
                current.thrown = current.thrown ?? exception;
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(Native.MapHandle))]
        private static ulong MapHandle(IntPtr user, ulong id)
        {
            try
            {
                return ((Func<Handle, Handle>)current.target)(new Handle(id)).Id;
            }
            catch (Exception exception)
            {
                current.thrown = current.thrown ?? exception;
                return id;
            }
        }

        [MonoPInvokeCallback(typeof(Native.Visit))]
        private static void VisitParam(IntPtr user, IntPtr address)
        {
            try
            {
                ((List<Param>)current.target).Add(new Param((Native.Param*)address));
            }
            catch (Exception exception)
            {
                current.thrown = current.thrown ?? exception;
            }
        }

        [MonoPInvokeCallback(typeof(Native.Visit))]
        private static void VisitState(IntPtr user, IntPtr address)
        {
            try
            {
                var state = (Native.State*)address;
                ((List<ActiveState>)current.target).Add(new ActiveState
                {
                    Path = state->Path.ToString(),
                    CameFrom = state->CameFrom.ToString(),
                    Seconds = state->Seconds,
                });
            }
            catch (Exception exception)
            {
                current.thrown = current.thrown ?? exception;
            }
        }
    }

    /// <summary>Ahead-of-time compilers know this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
