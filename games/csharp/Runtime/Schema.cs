// Loading and watching blobs.

using System;
using System.ComponentModel;
using System.Runtime.InteropServices;
using System.Text;

namespace Aicc.Glue
{
    /// <summary>A game's schema. Generated code holds one.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public sealed unsafe class Schema
    {
        internal readonly ulong Id;
        private readonly byte[] bytes;

        /// <summary>From what the generator worked out.</summary>
        public Schema(ulong id, byte[] bytes) { Id = id; this.bytes = bytes; }

        /// <summary>Verifies a blob and links it to this schema.</summary>
        /// <exception cref="AiccException">BadData, or Mismatch if it needs what the schema lacks.</exception>
        public AiccBehaviour Load(byte[] blob)
        {
            if (blob == null) throw new ArgumentNullException(nameof(blob));
            CheckLibrary();
            ulong id;
            AiccException.Check(Native.aicc_behaviour_load(
                bytes, (UIntPtr)bytes.Length, blob, (UIntPtr)blob.Length, &id));
            return new AiccBehaviour(this) { Id = id };
        }

        /// <summary>Loads blobs whenever they change.</summary>
        public Watcher Watch(string[] paths, uint pollMilliseconds)
        {
            if (paths == null || Array.IndexOf(paths, null) >= 0) throw new ArgumentNullException(nameof(paths));
            CheckLibrary();
            GCHandle[] pins = Array.ConvertAll(
                paths, path => GCHandle.Alloc(Encoding.UTF8.GetBytes(path + "\0"), GCHandleType.Pinned));
            try
            {
                IntPtr[] pointers = Array.ConvertAll(pins, pin => pin.AddrOfPinnedObject());
                ulong id;
                AiccException.Check(Native.aicc_watcher_start(
                    bytes, (UIntPtr)bytes.Length, pointers, (UIntPtr)paths.Length, pollMilliseconds, &id));
                return new Watcher(this) { Id = id };
            }
            finally
            {
                foreach (GCHandle pin in pins) pin.Free();
            }
        }

        internal ulong NewGroup(int position)
        {
            CheckLibrary();
            ulong id;
            AiccException.Check(Native.aicc_group_new(bytes, (UIntPtr)bytes.Length, position, &id));
            return id;
        }

        private static void CheckLibrary()
        {
            if (Native.aicc_abi() != Native.Abi)
                throw new InvalidOperationException("the native aicc library is not of this package's version");
        }
    }
}
