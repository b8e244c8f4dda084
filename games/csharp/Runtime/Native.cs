// The functions of aicc.h.

using System;
using System.Runtime.InteropServices;
using System.Text;
using Aicc.Glue;

namespace Aicc
{
    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "aicc_c";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        /// <summary>The AICC_ABI that these declarations follow.</summary>
        public const uint Abi = 2;

        /// <summary>AICC_LIST_CAPACITY.</summary>
        public const int ListCapacity = 256;

        // A C bool is one byte, so it stands as a byte here: the marshaller would make it four.
        [UnmanagedFunctionPointer(C)] public delegate byte Dispatch(Host* host, void* call);
        [UnmanagedFunctionPointer(C)] public delegate void Visit(IntPtr user, IntPtr item);
        [UnmanagedFunctionPointer(C)] public delegate ulong MapHandle(IntPtr user, ulong handle);

#pragma warning disable 649 // The library writes these fields.
        public struct Time
        {
            public ulong Nanoseconds;
        }

        public struct Host
        {
            public ulong Schema;
            public IntPtr Dispatch, Functions;
            public void* User;
        }

        public struct State
        {
            public Text Path, CameFrom;
            public double Seconds;
        }

        public struct Node
        {
            public Text Name, Label, State;
            public int Depth, Line;
            public byte IsAction;
        }

        public struct Param
        {
            public Text Name;
            public Value Value, Default;
            public Text* Variants;
            public UIntPtr VariantCount;
            public byte IsTuned;
        }

        public struct Reloaded
        {
            public int NodesKept, LanesRestarted, StatesKept, StatesLeft, VariablesReset;
        }

        public struct Loss
        {
            public LossKind Kind;
            public int Times;
            public Text Name;
        }

        public struct Origin
        {
            public Text Behaviour, Schema;
        }

        public struct News
        {
            public byte Any;
            public UIntPtr Index;
            public ulong Behaviour;
        }
#pragma warning restore 649

        [DllImport(Library, CallingConvention = C)] public static extern uint aicc_abi();
        [DllImport(Library, CallingConvention = C)] public static extern byte* aicc_last_error();
        [DllImport(Library, CallingConvention = C)] public static extern Time aicc_seconds(double seconds);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_behaviour_load(
            byte[] schema, UIntPtr schemaLength, byte[] blob, UIntPtr blobLength, ulong* behaviour);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_behaviour_free(ulong behaviour);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_spawn(ulong behaviour, ulong seed, ulong* agent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_free(ulong agent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_map_handles(
            ulong behaviour, byte* save, UIntPtr length, IntPtr map, IntPtr user);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_send(ulong agent, ulong schema, Value* events, UIntPtr count);

        // Its sizes stand as pointers, since in Mono each conversion to or from an IntPtr is a call.
        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_mirror_tick(
            ulong agent, byte* mirror, void* length, void* isCurrent, Host* host, double seconds, Value* events, void* count,
            Status* status);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_mirror_push(ulong agent, byte* mirror, UIntPtr length, void* isCurrent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_mirror_pull(ulong agent, byte* mirror, UIntPtr length, void* isCurrent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_mirror_share(ulong agent, IntPtr mirror, UIntPtr length);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_phase(ulong agent, Host* host, Time now, int phase);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_stop(ulong agent, Host* host, Time now);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_reload(
            ulong agent, ulong edited, Host* host, Time now, Reloaded* report);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_reload_latest(
            ulong agent, Host* host, Time now, byte* reloaded, Reloaded* report);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_save(
            ulong agent, Time now, byte* buffer, UIntPtr capacity, UIntPtr* length);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_restore(
            ulong agent, byte[] save, UIntPtr length, Actions actions, Host* host, Time now, Reloaded* report);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_last_losses(Loss** losses, UIntPtr* count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_origin(byte* bytes, UIntPtr length, Origin* origin);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_get_at(ulong agent, ulong schema, int position, Value* value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_set_at(ulong agent, ulong schema, int position, Value* value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_get(ulong agent, byte* name, Time now, Value* value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_set(ulong agent, byte* name, Time now, Value* value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_tune(ulong agent, byte* name, Value* value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_untune(ulong agent, byte* name);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_params(ulong agent, IntPtr visit, IntPtr user);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_is_in(ulong agent, byte* path, byte* active);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_states(ulong agent, Time now, IntPtr visit, IntPtr user);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_running_nodes(ulong agent, IntPtr visit, IntPtr user);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_new(ulong behaviour, ulong* crowd);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_free(ulong crowd);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_spawn(ulong crowd, ulong seed, ulong* agent, UIntPtr* index);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_size(ulong crowd, UIntPtr* count, UIntPtr* indexBound);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_member(ulong crowd, UIntPtr index, ulong* agent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_broadcast(ulong crowd, ulong schema, Value* events, UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_tick(ulong crowd, Host* hosts, UIntPtr count, Time now);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_tick_where(
            ulong crowd, Host* hosts, byte* isDue, UIntPtr count, Time now);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_phase(ulong crowd, Host* hosts, UIntPtr count, Time now, int phase);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_statuses(ulong crowd, Status* statuses, UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_reload(
            ulong crowd, ulong edited, Host* hosts, UIntPtr count, Time now, Reloaded* report);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_reload_latest(
            ulong crowd, Host* hosts, UIntPtr count, Time now, byte* reloaded, Reloaded* report);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_save(
            ulong crowd, Time now, byte* buffer, UIntPtr capacity, UIntPtr* length);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_restore(
            ulong crowd, byte[] save, UIntPtr length, Actions actions, Host* hosts, UIntPtr count, Time now, Reloaded* report);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_write_column(
            ulong crowd, byte* name, Value.Kind type, void* values, UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_read_column(
            ulong crowd, byte* name, Value.Kind type, void* values, UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_group_new(byte[] schema, UIntPtr schemaLength, int position, ulong* group);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_group_free(ulong group);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_group_get_at(ulong group, ulong layout, int position, Time now, Value* value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_group_set_at(ulong group, ulong layout, int position, Time now, Value* value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_group_save(
            ulong group, Time now, byte* buffer, UIntPtr capacity, UIntPtr* length);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_group_restore(
            ulong group, byte[] save, UIntPtr length, Time now, Reloaded* report);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_load(IntPtr[] folders, UIntPtr count, ulong* library);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_watch(
            IntPtr[] folders, UIntPtr count, uint pollMilliseconds, ulong* library);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_free(ulong library);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_behaviour(
            ulong library, byte[] schema, UIntPtr schemaLength, byte* name, ulong* behaviour);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_behaviour_of_save(
            ulong library, byte[] schema, UIntPtr schemaLength, byte[] save, UIntPtr length, ulong* behaviour);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_refresh(ulong library, byte* changed);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_behaviours(ulong library, IntPtr visit, IntPtr user);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_library_problems(ulong library, IntPtr visit, IntPtr user);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_watcher_start(
            byte[] schema, UIntPtr schemaLength, IntPtr[] paths, UIntPtr count, uint pollMilliseconds, ulong* watcher);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_watcher_news(ulong watcher, News* news);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_watcher_free(ulong watcher);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_start_recording(ulong agent, UIntPtr bytes);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_stop_recording(ulong agent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_recording(ulong agent, byte* buffer, UIntPtr capacity, UIntPtr* length);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_agent_label(ulong agent, byte* label);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_crowd_label(ulong crowd, byte* label);

        [DllImport(Library, CallingConvention = C)]
        public static extern byte aicc_studio_is_available();

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_studio_open(byte* name);

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_studio_update(Time now);

        [DllImport(Library, CallingConvention = C)]
        public static extern byte aicc_studio_is_paused();

        [DllImport(Library, CallingConvention = C)]
        public static extern Result aicc_studio_close();

        [ThreadStatic] private static byte[] scratch;

        /// <summary>The text as a C string, in a buffer that the thread's next call of this overwrites.</summary>
        public static byte[] Terminated(string text, string parameter)
        {
            if (text == null) throw new ArgumentNullException(parameter);
            int longest = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (scratch == null || scratch.Length < longest) scratch = new byte[Math.Max(longest, 256)];
            scratch[Encoding.UTF8.GetBytes(text, 0, text.Length, scratch, 0)] = 0;
            return scratch;
        }

        public static void CheckVersion()
        {
            if (aicc_abi() != Abi)
                throw new InvalidOperationException("the native aicc library is not of this package's version");
        }

        public static string LastError()
        {
            byte* message = aicc_last_error();
            int length = 0;
            while (message[length] != 0) length++;
            return Encoding.UTF8.GetString(message, length);
        }
    }

    /// <summary>An array of C strings, which stay where they are until this is disposed.</summary>
    internal sealed class CStrings : IDisposable
    {
        private readonly GCHandle[] pins;

        public CStrings(string[] texts, string parameter)
        {
            if (texts == null || Array.IndexOf(texts, null) >= 0) throw new ArgumentNullException(parameter);
            pins = Array.ConvertAll(texts, text => GCHandle.Alloc(Encoding.UTF8.GetBytes(text + "\0"), GCHandleType.Pinned));
        }

        public IntPtr[] Pointers => Array.ConvertAll(pins, pin => pin.AddrOfPinnedObject());
        public UIntPtr Count => (UIntPtr)pins.Length;

        public void Dispose()
        {
            foreach (GCHandle pin in pins) pin.Free();
        }
    }
}
