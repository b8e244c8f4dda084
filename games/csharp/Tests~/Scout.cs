// Lists of each width of item.

using System.Collections.Generic;
using Aicc;

internal sealed class Scout : ScoutAi.IHost
{
    /// <summary>How many covers there are for each unit of a radius.</summary>
    public int Density = 2;

    public void Covers(List<Handle> items, float radius)
    {
        for (int id = 0; id < Density * radius; id++) items.Add(new Handle((ulong)id));
    }

    public void Route(List<Vec3> items) => items.Add(new Vec3(1, 2, 3));

    public void Gaits(List<ScoutAi.Gait> items)
    {
        items.Add(ScoutAi.Gait.Walk);
        items.Add(ScoutAi.Gait.Run);
    }

    public void Doors(List<bool> items, bool isOpen, int number)
    {
        for (int door = 0; door < number; door++) items.Add(isOpen);
    }

    public float Safety(Handle cover) => cover.Id;
}
