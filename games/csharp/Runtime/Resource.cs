// The lifetime of an object in the native library.

using System;

namespace Aicc.Glue
{
    /// <summary>Owns a native object, which is freed by Dispose or else by the finalizer.</summary>
    public abstract class Resource : IDisposable
    {
        /// <summary>It is kept after Dispose, since the library knows best whether the object is gone yet.</summary>
        internal ulong Id;

        internal Resource() { }

        /// <summary>Frees the native object.</summary>
        ~Resource()
        {
            if (Id != 0) Free(Id);
        }

        /// <summary>Frees the native object; from its own callback, when the tick ends. A second call does nothing.</summary>
        /// <exception cref="AiccException">Busy: it is an agent or a crowd that another thread is using.</exception>
        public void Dispose()
        {
            Result result = Free(Id);
            if (result != Result.StaleHandle) AiccException.Check(result);
            GC.SuppressFinalize(this);
        }

        internal abstract Result Free(ulong id);

        internal unsafe delegate Result SaveFunction(ulong id, Native.Time now, byte* buffer, UIntPtr capacity, UIntPtr* length);

        internal unsafe delegate Result WriteFunction(ulong id, byte* buffer, UIntPtr capacity, UIntPtr* length);

        internal unsafe byte[] SaveWith(SaveFunction save, double now) =>
            BytesFrom((id, buffer, capacity, length) => save(id, Native.aicc_seconds(now), buffer, capacity, length));

        /// <summary>Calls a native function twice: once to learn the length, and once to fill the array.</summary>
        internal unsafe byte[] BytesFrom(WriteFunction write)
        {
            UIntPtr length;
            Result measured = write(Id, null, UIntPtr.Zero, &length);
            if (measured != Result.TooSmall) Check(measured);
            var bytes = new byte[(int)length];
            fixed (byte* buffer = bytes) Check(write(Id, buffer, length, &length));
            return bytes;
        }

        /// <summary>Follows each native call, and keeps the finalizer away until then.</summary>
        internal void Check(Result result)
        {
            GC.KeepAlive(this);
            AiccException.Check(result);
        }
    }
}
