// What a game does with a group. Times are seconds on the game's clock.

using System;
using Aicc.Glue;

namespace Aicc
{
    /// <summary>The variables and tokens that some agents share. Their hosts lend it to them.</summary>
    public abstract unsafe class Group : Resource
    {
        private readonly ulong layout;

        /// <summary>For generated code.</summary>
        protected Group(Schema schema, int position, ulong layout)
        {
            Id = schema.NewGroup(position);
            this.layout = layout;
        }

        /// <summary>All of the group, in a form that survives edits of its schema.</summary>
        public byte[] Save(double now) => SaveWith(Native.aicc_group_save, now);

        /// <summary>Becomes the saved group.</summary>
        /// <exception cref="AiccException">BadData: the save is unsound or of another group, and nothing has changed.</exception>
        public Reloaded Restore(byte[] save, double now)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            Native.Reloaded report;
            Check(Native.aicc_group_restore(Id, save, (UIntPtr)save.Length, Native.aicc_seconds(now), &report));
            return new Reloaded(report);
        }

        /// <summary>For generated code. Its name keeps it apart from a variable called "item".</summary>
        [System.Runtime.CompilerServices.IndexerName("valueAt")]
        protected Value this[int position, double now]
        {
            get
            {
                Value value;
                Check(Native.aicc_group_get_at(Id, layout, position, Native.aicc_seconds(now), &value));
                return value;
            }
            set { Check(Native.aicc_group_set_at(Id, layout, position, Native.aicc_seconds(now), &value)); }
        }

        internal override Result Free(ulong id) => Native.aicc_group_free(id);
    }
}
