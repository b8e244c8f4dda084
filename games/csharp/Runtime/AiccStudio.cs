// The link to `aicc studio`.

namespace Aicc
{
    /// <summary>Lets aicc studio attach to all agents and crowds of the process.</summary>
    public static unsafe class AiccStudio
    {
        /// <summary>Whether the native library is the studio's build, which Open needs.</summary>
        public static bool IsAvailable => Native.aicc_studio_is_available() != 0;

        /// <summary>Whether the studio had the game paused at the last Update. If so, hold its clock and tick nothing.</summary>
        public static bool IsPaused => Native.aicc_studio_is_paused() != 0;

        /// <summary>Lists the game under this name, and listens on loopback. A link that is already open is replaced.</summary>
        /// <exception cref="AiccException">Unsupported unless IsAvailable. Io: the game cannot listen or list itself.</exception>
        public static void Open(string name)
        {
            Native.CheckVersion();
            fixed (byte* bytes = Native.Terminated(name, nameof(name))) AiccException.Check(Native.aicc_studio_open(bytes));
        }

        /// <summary>Answers the studio, if a link is open. Call it once a frame, also while paused, and not from a host.</summary>
        public static void Update(double now) => AiccException.Check(Native.aicc_studio_update(Native.aicc_seconds(now)));

        /// <summary>Closes the link, if one is open, and takes the game off the studio's list.</summary>
        public static void Close() => AiccException.Check(Native.aicc_studio_close());
    }
}
