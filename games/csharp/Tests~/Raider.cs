// A host that lends a group.

using Aicc;

internal sealed class Raider : RaiderAi.IHost
{
    public int Strikes, Circles, Shouts;

    public Group Band { get; set; }
    public Group Camp => null;

    public Status Strike(Turn turn) { Strikes++; return Status.Running; }
    public Status Circle(Turn turn) { Circles++; return Status.Running; }
    public void Shout() { Shouts++; }
    public void HaltStrike() { }
    public void HaltCircle() { }
}
