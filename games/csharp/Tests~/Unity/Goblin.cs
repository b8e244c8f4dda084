using Aicc;
using UnityEngine;

public sealed class Goblin : MonoBehaviour, GoblinAi.IHost
{
    public BlobAsset blob;
    public Transform player;
    public float health = 100, speed = 3;

    private GoblinAi.Agent agent;

    private void Awake()
    {
        using var behaviour = GoblinAi.Load(blob.Bytes);
        agent = new GoblinAi.Agent(behaviour, seed: (ulong)Random.Range(0, int.MaxValue));
        agent.SetLabel(name);
    }

    private void Update()
    {
        if (AiccStudio.IsPaused) return;
        agent.Blackboard.Health = health;
        agent.Blackboard.Distance = Vector3.Distance(transform.position, player.position);
        agent.Tick(this, Time.timeAsDouble);
    }

    private void OnDisable() => agent.Stop(this, Time.timeAsDouble);
    private void OnDestroy() => agent.Dispose();

    public Status Chase(Turn turn) => Approach(speed);
    public Status Flee(Turn turn) => Approach(-speed);
    public Status Patrol(Turn turn) => Status.Running;
    public Status Taunt(Turn turn) => Status.Running;

    public Status Attack(Turn turn)
    {
        Debug.Log("Grub swings");
        return Status.Success;
    }

    private Status Approach(float pace)
    {
        transform.position = Vector3.MoveTowards(transform.position, player.position, pace * Time.deltaTime);
        return Status.Running;
    }
}
