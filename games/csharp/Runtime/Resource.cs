// The lifetime of an object in the native library.

using System;

namespace Aicc.Glue
{
    /// <summary>Owns a native object, which is freed by Dispose or else by the finalizer.</summary>
    public abstract class Resource : IDisposable
    {
        private ulong id;

        internal Resource() { }

        /// <summary>Frees the native object.</summary>
        ~Resource()
        {
            if (id != 0) Free(id);
        }

        internal ulong Id
        {
            get
            {
                if (id == 0) throw new ObjectDisposedException(GetType().FullName);
                return id;
            }
            set { id = value; }
        }

        /// <summary>Frees the native object. A second call does nothing.</summary>
        /// <exception cref="AiccException">It is an agent, and this is one of its own callbacks.</exception>
        public void Dispose()
        {
            AiccException.Check(Free(id));
            id = 0;
            GC.SuppressFinalize(this);
        }

        internal abstract Result Free(ulong id);

        /// <summary>Follows each native call, and keeps the finalizer away until then.</summary>
        internal void Check(Result result)
        {
            GC.KeepAlive(this);
            AiccException.Check(result);
        }
    }
}
