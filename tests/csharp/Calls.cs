using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using Cairn;

// One fact about the world for each way in which a value crosses between C# and C.
internal static class Calls
{
    private const float Dt = 1f / 60;
    private static readonly Vec3 Down = new(0, -1, 0);

    public static void RunAll(string level)
    {
        Action<World>[] checks =
        [
            BoolsKeepTheirNeighbours,
            FixedArraysAreChangedInPlace,
            SpansMakeShapes,
            ShortSpansAreRefused,
            CallbacksOutliveACollection,
            AFailureCarriesItsMessage,
            world => ALevelLoadsAndBakes(world, level),
        ];
        foreach (Action<World> check in checks)
        {
            Api.WorldCreate(Api.WorldDefaults(), out World world).Check();
            check(world);
            world.Destroy();
        }
        Console.WriteLine($"{checks.Length} checks of calls passed");
    }

    private static void Require(bool holds, [CallerArgumentExpression(nameof(holds))] string fact = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"Not true: {fact}");
        }
    }

    private static string MessageOf<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception.Message;
        }
        throw new InvalidOperationException($"No {typeof(T)} was thrown");
    }

    private static Body Add(World world, Shape shape, BodyType type, double x, double y)
    {
        BodyDef def = Api.BodyDefaults(shape);
        (def.type, def.position) = (type, new Position(x, y, 0));
        world.BodyCreate(def, out Body body).Check(world);
        return body;
    }

    private static Body AddBall(World world, double y)
    {
        world.ShapeSphere(0.5f, out Shape ball).Check(world);
        return Add(world, ball, BodyType.Dynamic, 0, y);
    }

    private static BodyState After(World world, int steps, Body body)
    {
        for (int i = 0; i < steps; i++)
        {
            world.Step(Dt).Check(world);
        }
        world.BodyGetState(body, out BodyState state).Check(world);
        return state;
    }

    private static void BoolsKeepTheirNeighbours(World world)
    {
        world.GetSettings(out Settings settings).Check(world);
        settings.continuous = false;
        world.SetSettings(settings).Check(world);
        world.GetSettings(out settings).Check(world);
        Require(!settings.continuous && settings.sleep);

        Body ball = AddBall(world, 0);
        world.BodySetAsleep(ball, true).Check(world);
        Require(After(world, 1, ball).asleep && world.BodyExists(ball) && !world.BodyExists(default));
        world.BeginStep(Dt).Check(world);
        world.HelpStep().Check(world);
        Require(world.IsStepDone(out bool done) == Status.Ok && done && world.FinishStep() == Status.Ok);
    }

    private static void FixedArraysAreChangedInPlace(World world)
    {
        Body ball = AddBall(world, 0);
        JointDef def = Api.JointDefaults(default, ball);
        def.linear[1].min = -2;
        world.JointCreate(def, out _).Check(world);
        world.ProfileStart().Check(world);
        Require(Math.Abs(After(world, 120, ball).position.y + 2) < 0.01);
        Require(MessageOf<IndexOutOfRangeException>(() => def.linear[3].min = 0).Length > 0);

        world.ProfileGet(out Profile profile).Check(world);
        Require(profile.steps == 120 && profile.phases[0].name.ToString().Length > 0);
        Require(Math.Abs(profile.predictedSpeedup[0] - 1) < 1e-6);

        Clock clock = Api.ClockDefaults();
        Require(Api.ClockAdvance(ref clock, 2.5 * Dt, out uint due) == Status.Ok && due == 2);
        Require(Math.Abs(clock.blend - 0.5) < 1e-3);
    }

    private static void SpansMakeShapes(World world)
    {
        Vec3[] corners = [new(-1, 1, -1), new(0, 1, 2), new(2, 1, -1), new(0, 0, 0)];
        world.ShapeMesh(corners, [0, 1, 2], out Shape mesh).Check(world);
        world.ShapeHull(corners, out Shape hull).Check(world);
        world.ShapeHeightField([1, 1, 1, 1], 2, 2, new Vec3(1, 3, 1), out Shape field).Check(world);
        const BodyType Still = BodyType.Static;
        Body[] bodies = [Add(world, mesh, Still, 0, 0), Add(world, hull, Still, 10, 1), Add(world, field, Still, 20, 0)];

        var rays = new Query[3];
        for (int i = 0; i < 3; i++)
        {
            rays[i] = Api.QueryRay(new Position(10 * i + 0.25, 9, 0.5), Down, 20);
        }
        var (hits, counts) = (new Hit[6], new uint[3]);
        world.QueryBatch(rays, hits, 2, counts).Check(world);
        for (int i = 0; i < 3; i++)
        {
            Require(counts[i] == 1 && hits[2 * i].body == bodies[i] && Math.Abs(hits[2 * i].point.y - (i + 1)) < 1e-4);
        }
        var drawn = new DebugShape[3];
        world.DebugDraw(Api.DebugDefaults(), drawn, default, default, out var totals).Check(world);
        Require(totals == (3, 0, 0) && drawn[1].shape == hull);

        var saved = new byte[1 << 20];
        world.Save(saved, out nuint size).Check(world);
        Require(saved.AsSpan().StartsWith(Constants.SaveMagic) && world.Load(saved.AsSpan(0, (int)size)) == Status.Ok);
    }

    private static void ShortSpansAreRefused(World world)
    {
        BodyDef[] defs = [Api.BodyDefaults(default), Api.BodyDefaults(default)];
        Require(MessageOf<ArgumentException>(() => world.BodiesCreate(defs, new Body[1])).Contains("needs 2"));
        string message = MessageOf<ArgumentException>(() => world.QueryBatch(new Query[2], new Hit[5], 3, new uint[2]));
        Require(message.Contains("needs 6"));
        world.BodiesCreate(defs, default).Check(world);
        Require(world.GetBodies(default, out uint count) == Status.ErrorTooSmall && count == 2);
    }

    private static void CallbacksOutliveACollection(World world)
    {
        world.ShapePlane(out Shape plane).Check(world);
        Body floor = Add(world, plane, BodyType.Static, 0, 0), ball = AddBall(world, 0.5);
        using var onlyFloor = new Callback<QueryAccept>((_, body, _) => body == floor);
        Query ray = Api.QueryRay(new Position(0, 5, 0), Down, 10);
        ray.accept = onlyFloor;
        int edits = 0;
        using var ghost = new Callback<ContactEditor>((IntPtr _, ref ContactEdit contact) =>
        {
            Interlocked.Increment(ref edits);
            contact.enabled = false;
        });
        world.SetContactEditor(ghost, IntPtr.Zero).Check(world);
        world.BodySetFlags(ball, Constants.BodyEditContacts, true).Check(world);
        GC.Collect();

        var hits = new Hit[1];
        Require(world.Query(ray, hits, out uint found) == Status.Ok && found == 1 && hits[0].body == floor);
        Require(After(world, 60, ball).position.y < -4 && edits > 0);
        world.SetContactEditor(null, IntPtr.Zero).Check(world);
    }

    private static void AFailureCarriesItsMessage(World world)
    {
        string message = MessageOf<CairnException>(() => world.ShapeSphere(float.NaN, out _).Check(world));
        Require(message.StartsWith("CAIRN_ERROR_NOT_FINITE: cairn_shape_sphere", StringComparison.Ordinal));
        Status status = world.GltfLoad("none.glb", Api.GltfDefaults(), out _, out GltfError error);
        message = MessageOf<CairnException>(() => status.Check(error));
        Require(message.Contains("CAIRN_ERROR_SYSTEM: ") && message.Contains("cannot read"));
        Require(Api.WorldDefError(Api.WorldDefaults()) == null);
    }

    private static void ALevelLoadsAndBakes(World world, string level)
    {
        GltfDef def = Api.GltfDefaults();
        def.meshColliders = def.keepSource = true;
        string path = Path.Combine(Path.GetDirectoryName(level)!, "Höhle.gltf");
        File.WriteAllText(path, File.ReadAllText(level).Replace("terrace", "Söller"), Encoding.UTF8);
        world.GltfLoad(path, def, out Gltf gltf, out GltfError error).Check(error);
        Require(gltf.GetNodeName(gltf.GetContents().bodiesSpan[1].node) == "Söller");

        var glb = new MemoryStream();
        using var write = new Callback<GltfBakeWriteWrite>((_, bytes, size) =>
        {
            var piece = new byte[size];
            Marshal.Copy(bytes, piece, 0, piece.Length);
            glb.Write(piece);
            return true;
        });
        world.GltfBakeCreate(gltf, out GltfBake bake, out error).Check(error);
        bake.AddBodies([AddBall(world, 1)], out error).Check(error);
        bake.AddFrame(0, out error).Check(error);
        bake.Write(write, IntPtr.Zero, out error).Check(error);
        Require(glb.ToArray().AsSpan().StartsWith("glTF"u8) && BitConverter.ToInt32(glb.ToArray(), 8) == glb.Length);
        bake.Destroy();
        gltf.Destroy();
    }
}
