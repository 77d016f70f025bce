// Five cubes land in a stack. A ray finds its top, a blow knocks it over, and a rollback plays the fall again.
using System;
using Cairn;

WorldDef worldDef = Api.WorldDefaults();
worldDef.threads = 2;
Api.WorldCreate(worldDef, out World world).Check();

world.ShapeBox(new Vec3(10, 0.5f, 10), out Shape slab).Check(world);
world.ShapeBox(new Vec3(0.5f, 0.5f, 0.5f), out Shape cube).Check(world);
var defs = new BodyDef[6];
for (int i = 0; i < defs.Length; i++)
{
    defs[i] = Api.BodyDefaults(i == 0 ? slab : cube);
    defs[i].type = i == 0 ? BodyType.Static : BodyType.Dynamic;
    defs[i].position.y = 1.125 * i - 0.5;
    defs[i].flags = Constants.BodyContactEvents;
    defs[i].userData = (ulong)i;
}
var bodies = new Body[defs.Length];
world.BodiesCreate(defs, bodies).Check(world);
Run("landed");

Span<Hit> hits = stackalloc Hit[1];
world.Query(Api.QueryRay(new Position(0, 10, 0), new Vec3(0, -1, 0), 20), hits, out uint found).Check(world);
Console.WriteLine($"ray: {found} hit, on body {hits[0].userData}, {(int)(100 * hits[0].point.y + 0.5)} cm up");

world.BodyApplyImpulse(bodies[3], new Vec3(6000, 0, 1000), default).Check(world);
world.Checkpoint(Span<byte>.Empty, out nuint size); // asks for the size
var checkpoint = new byte[size];
world.Checkpoint(checkpoint, out size).Check(world);
Run("fell");
world.Restore(checkpoint).Check(world);
Run("fell again");
world.Destroy();

void Run(string outcome)
{
    int touches = 0;
    for (int step = 0; step < 120; step++)
    {
        world.Step(1f / 60).Check(world);
        world.GetEvents(out Events events).Check(world);
        foreach (Event happened in events.eventsSpan)
        {
            touches += happened.kind == EventKind.ContactBegin ? 1 : 0;
        }
    }
    world.GetHash(out ulong hash).Check(world);
    Console.WriteLine($"{outcome}: {touches} contacts began, hash {hash:x16}");
}
