using System;

namespace Cairn
{
    // Spans for the commonest calls whose arrays C passes inside a struct, where the generator must leave pointers.
    public readonly unsafe partial struct World
    {
        /// <summary>The convex hull of these points, with the defaults of <see cref="HullDef"/>.</summary>
        public Status ShapeHull(ReadOnlySpan<Vec3> points, out Shape shape)
        {
            fixed (Vec3* first = points)
            {
                return ShapeHull(Api.HullDefaults(first, (uint)points.Length), out shape);
            }
        }

        /// <summary>A mesh with three indices to a triangle, and the defaults of <see cref="MeshDef"/>.</summary>
        public Status ShapeMesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<uint> indices, out Shape shape)
        {
            if (indices.Length % 3 != 0)
            {
                throw new ArgumentException($"{indices.Length} indices do not make whole triangles.", nameof(indices));
            }
            fixed (Vec3* firstVertex = vertices)
            fixed (uint* firstIndex = indices)
            {
                uint vertexCount = (uint)vertices.Length, triangleCount = (uint)indices.Length / 3;
                return ShapeMesh(Api.MeshDefaults(firstVertex, vertexCount, firstIndex, triangleCount), out shape);
            }
        }

        /// <summary>A height field whose rows run along X; see <see cref="HeightFieldDef"/>.</summary>
        public Status ShapeHeightField(ReadOnlySpan<float> heights, uint countX, uint countZ, Vec3 scale,
            out Shape shape)
        {
            Spans.CheckLength(heights.Length, (long)countX * countZ, nameof(heights));
            fixed (float* first = heights)
            {
                HeightFieldDef def = Api.HeightFieldDefaults(first, countX, countZ);
                def.scale = scale;
                return ShapeHeightField(def, out shape);
            }
        }

        /// <summary>Draws into the spans. The counts say how many of each the whole picture takes.</summary>
        public Status DebugDraw(in DebugDef def, Span<DebugShape> shapes, Span<DebugLine> lines,
            Span<DebugPoint> points, out (uint shapes, uint lines, uint points) counts)
        {
            fixed (DebugShape* firstShape = shapes)
            fixed (DebugLine* firstLine = lines)
            fixed (DebugPoint* firstPoint = points)
            {
                var drawing = new DebugDrawing
                {
                    shapes = firstShape,
                    lines = firstLine,
                    points = firstPoint,
                    shapeCapacity = (uint)shapes.Length,
                    lineCapacity = (uint)lines.Length,
                    pointCapacity = (uint)points.Length,
                };
                Status status = DebugDraw(def, ref drawing);
                counts = (drawing.shapeCount, drawing.lineCount, drawing.pointCount);
                return status;
            }
        }
    }

    internal static class Spans
    {
        // An empty span reaches C as null, which the library either allows or refuses by itself.
        public static void CheckLength(int length, long needed, string name)
        {
            if (length != 0 && length < needed)
            {
                throw new ArgumentException($"The span has {length} elements, and the call needs {needed}.", name);
            }
        }
    }
}
