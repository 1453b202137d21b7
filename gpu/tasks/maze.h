#pragma once

#include "gpu/tasks/task.h"

namespace evoscope {

/// A robot is scored by how near the goal it ends. The straight way leads into a dead end just below the goal, and the
/// only open way begins by leading away from it. That deceives a search which follows the score alone.
struct Maze {
    static constexpr const char* summary = "Find the way through a maze whose dead ends lie nearest to the goal";
    static constexpr const char* inputs = "left,half left,ahead,half right,right,goal ahead,goal left";
    static constexpr const char* outputs = "turn,speed";
    static constexpr const char* descriptors = "x=0:10,y=0:10";
    static constexpr const char* algorithm = "map-elites";
    static constexpr int steps = 190;
    static constexpr int cases = 1;
    static constexpr float solved = -0.4f; ///< The return is the final distance from the goal, negated.
    static constexpr int stepsPerSecond = 40;

    static constexpr int rays = 5;
    static constexpr int wallCount = 12;
    static constexpr float radius = 0.22f;
    static constexpr float range = 3;
    static constexpr float stride = 0.2f;
    static constexpr float goalX = 1.5f;
    static constexpr float goalY = 8.3f;

    /// Each runs along x or along y.
    struct Wall {
        float left, bottom, right, top;
    };

    float x, y, heading;
    int time;

    EVO_SHARED static constexpr Wall wall(int index)
    {
        constexpr Wall walls[wallCount] = {
            {0, 0, 10, 0},         {0, 10, 10, 10},          {0, 0, 0, 10},          {10, 0, 10, 10},
            {0, 7.5f, 8.8f, 7.5f}, {3.5f, 1.2f, 3.5f, 7.5f}, {5.5f, 0, 5.5f, 3},     {3.5f, 4.2f, 7.5f, 4.2f},
            {5, 5.8f, 10, 5.8f},   {7.5f, 1.2f, 7.5f, 4.2f}, {6.5f, 8.7f, 6.5f, 10}, {4, 7.5f, 4, 8.8f}};
        return walls[index];
    }

    EVO_SHARED void reset(Start&)
    {
        x = 1.5f;
        y = 1.2f;
        heading = pi / 2;
    }

    EVO_SHARED float rayAngle(int ray) const { return heading + pi / 4 * float(2 - ray); }

    EVO_SHARED float distanceAlong(float angle) const
    {
        const float across = cosf(angle);
        const float up = sinf(angle);
        const float perAcross = 1 / across;
        const float perUp = 1 / up;
        float nearest = range;
        EVO_UNROLL
        for (int index = 0; index < wallCount; ++index) {
            const Wall side = wall(index);
            const bool isLevel = side.bottom == side.top;
            const float distance = isLevel ? (side.top - y) * perUp : (side.left - x) * perAcross;
            const float along = isLevel ? x + distance * across : y + distance * up;
            const bool hits = (distance > 0) & (along >= (isLevel ? side.left : side.bottom)) &
                              (along <= (isLevel ? side.right : side.top));
            nearest = lesser(nearest, hits ? distance : range);
        }
        return nearest;
    }

    EVO_SHARED static bool isClear(float atX, float atY)
    {
        bool isClear = true;
        EVO_UNROLL
        for (int index = 0; index < wallCount; ++index) {
            const Wall side = wall(index);
            const float gapX = atX - clip(atX, side.left, side.right);
            const float gapY = atY - clip(atY, side.bottom, side.top);
            isClear &= gapX * gapX + gapY * gapY > radius * radius;
        }
        return isClear;
    }

    EVO_SHARED float distanceToGoal() const { return sqrtf((goalX - x) * (goalX - x) + (goalY - y) * (goalY - y)); }

    EVO_SHARED void observe(float* seen) const
    {
        for (int ray = 0; ray < rays; ++ray)
            seen[ray] = 2 * distanceAlong(rayAngle(ray)) / range - 1;
        const float across = (goalX - x) / distanceToGoal();
        const float up = (goalY - y) / distanceToGoal();
        seen[rays] = across * cosf(heading) + up * sinf(heading);
        seen[rays + 1] = up * cosf(heading) - across * sinf(heading);
    }

    /// A robot that runs into a wall stays there.
    EVO_SHARED Step step(const float* action)
    {
        heading = wrapAngle(heading + 0.6f * (2 * action[0] - 1));
        const float toX = x + stride * action[1] * cosf(heading);
        const float toY = y + stride * action[1] * sinf(heading);
        const bool hasCrashed = !isClear(toX, toY);
        x = hasCrashed ? x : toX;
        y = hasCrashed ? y : toY;
        const bool isOver = ++time == steps || hasCrashed || -distanceToGoal() > solved + 0.1f;
        return {isOver ? -distanceToGoal() : 0, isOver};
    }

    EVO_SHARED void describe(float* place) const
    {
        place[0] = x;
        place[1] = y;
    }

    EVO_SHARED void draw(Drawing& drawing) const
    {
        drawing.show(-0.3f, -0.3f, 10.3f, 10.3f);
        drawing.disc(goalX, goalY, -solved, Ink::Third);
        for (int index = 0; index < wallCount; ++index) {
            const Wall side = wall(index);
            drawing.line(side.left, side.bottom, side.right, side.top, 0.12f, Ink::Text);
        }
        for (int ray = 0; ray < rays; ++ray)
            drawing.rod(x, y, pi / 2 - rayAngle(ray), distanceAlong(rayAngle(ray)), 0.02f, Ink::Scenery);
        drawing.disc(x, y, radius, Ink::First);
    }
};

}
