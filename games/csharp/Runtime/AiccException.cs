// What the wrapper throws.

using System;

namespace Aicc
{
    /// <summary>Why a call failed. These are the AiccResult codes of aicc.h, and more may come.</summary>
    public enum Result
    {
        /// <summary>It did not.</summary>
        Ok,
        /// <summary>Something that is needed is null.</summary>
        Null,
        /// <summary>The native object is gone.</summary>
        StaleHandle,
        /// <summary>Another thread is using the agent or the crowd, or its own callbacks cannot make this call.</summary>
        Busy,
        /// <summary>The bytes of a blob or a save are truncated, damaged, foreign or newer.</summary>
        BadData,
        /// <summary>The blob needs something that the schema lacks, or has differently.</summary>
        Mismatch,
        /// <summary>The behaviour was loaded by another schema's class.</summary>
        WrongSchema,
        /// <summary>No variable, parameter or behaviour has that name, or the agent has no recording.</summary>
        Unknown,
        /// <summary>A value does not fit, or the call is not for a member of a crowd.</summary>
        WrongValue,
        /// <summary>A saved member of a crowd has no host, or a recording was given too few bytes.</summary>
        TooSmall,
        /// <summary>The host threw, or gave an invalid value. The call ran to its end.</summary>
        Callback,
        /// <summary>A graph did not settle, or a list was too long. The call ran to its end, and the agent stays usable.</summary>
        Fault,
        /// <summary>A file cannot be read or watched.</summary>
        Io,
        /// <summary>A bug in aicc.</summary>
        Panic,
        /// <summary>This build of the native library lacks the link to the studio.</summary>
        Unsupported,
    }

    /// <summary>An error from the library. If the host threw, that is the inner exception.</summary>
    public sealed class AiccException : Exception
    {
        internal AiccException(Result result, string message, Exception inner = null) : base(message, inner)
        {
            Result = result;
        }

        /// <summary>What kind of error it is.</summary>
        public Result Result { get; }

        internal static void Check(Result result, Exception inner = null)
        {
            if (result == Result.StaleHandle) throw new ObjectDisposedException(null, Native.LastError());
            if (result == Result.Ok) return;
            string cause = inner == null ? "" : $"; the host threw {inner.GetType().Name}: {inner.Message}";
            throw new AiccException(result, Native.LastError() + cause, inner);
        }
    }
}
