// Loading and watching blobs.

using System;
using System.ComponentModel;
using System.Runtime.InteropServices;
using System.Text;

namespace Aicc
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

        private static void CheckLibrary()
        {
            if (Native.aicc_abi() != Native.Abi)
                throw new InvalidOperationException("the native aicc library is not of this package's version");
        }
    }

    /// <summary>
    /// A loaded tree or graph. Agents keep it alive after it is disposed. Unity has taken the name Behaviour.
    /// </summary>
    public sealed class AiccBehaviour : Resource
    {
        internal readonly Schema Schema;

        internal AiccBehaviour(Schema schema) { Schema = schema; }

        internal override Result Free(ulong id) => Native.aicc_behaviour_free(id);
    }

    /// <summary>What came of loading one watched file.</summary>
    public struct News
    {
        /// <summary>The file's position among the paths.</summary>
        public int Index { get; internal set; }
        /// <summary>What to reload agents onto, for the game to dispose; or null if the file was refused.</summary>
        public AiccBehaviour Behaviour { get; internal set; }
        /// <summary>Why it was refused, or null.</summary>
        public string Refusal { get; internal set; }
    }

    /// <summary>Loads blobs whenever they change, on a native thread. The first news is of how they stand.</summary>
    public sealed unsafe class Watcher : Resource
    {
        private readonly Schema schema;

        internal Watcher(Schema schema) { this.schema = schema; }

        /// <summary>Takes the oldest news, if there is any. It never waits.</summary>
        public bool TryGetNews(out News news)
        {
            Native.News found;
            Result result = Native.aicc_watcher_news(Id, &found);
            news = new News { Index = (int)found.Index };
            if (found.Any == 0) Check(result);
            else if (result == Result.Ok) news.Behaviour = new AiccBehaviour(schema) { Id = found.Behaviour };
            else news.Refusal = Native.LastError();
            return found.Any != 0;
        }

        internal override Result Free(ulong id) => Native.aicc_watcher_free(id);
    }
}
