<!-- A runner on two bird's legs. It moves in the plane of x and z. -->
<mujoco model="walker">
  <option timestep="0.005"/>
  <default>
    <joint axis="0 1 0" armature="0.05" damping="1"/>
    <geom type="capsule" contype="1" conaffinity="0" friction="1.2" density="600"/>
    <motor ctrlrange="-1 1"/>
    <default class="root"><joint armature="0" damping="0"/></default>
    <default class="left"><geom rgba="0.16 0.42 0.72 1"/></default>
    <default class="right"><geom rgba="0.30 0.60 0.90 1"/></default>
  </default>
  <worldbody>
    <geom name="ground" type="plane" size="0 0 1" conaffinity="1"/>
    <body name="torso" pos="0 0 0.86">
      <joint name="forward" class="root" type="slide" axis="1 0 0"/>
      <joint name="up" class="root" type="slide" axis="0 0 1"/>
      <joint name="pitch" class="root"/>
      <geom fromto="-0.18 0 0.03 0.14 0 0.05" size="0.12" density="400" rgba="0.94 0.58 0.18 1"/>
      <geom fromto="0.2 0 0.1 0.3 0 0.34" size="0.04" density="200" contype="0" rgba="0.94 0.58 0.18 1"/>
      <geom fromto="0.3 0 0.36 0.38 0 0.35" size="0.06" density="200" contype="0" rgba="0.94 0.58 0.18 1"/>
      <geom fromto="-0.28 0 0.06 -0.5 0 0.16" size="0.035" density="200" contype="0" rgba="0.94 0.58 0.18 1"/>
      <body name="left thigh" childclass="left" pos="0 0.13 -0.04">
        <joint name="left hip" range="-70 50"/>
        <geom fromto="0 0 0 -0.16 0 -0.36" size="0.05" contype="0"/>
        <body name="left shin" pos="-0.16 0 -0.36">
          <joint name="left knee" range="-70 40"/>
          <geom fromto="0 0 0 0.14 0 -0.42" size="0.035" contype="0"/>
          <body name="left foot" pos="0.14 0 -0.42">
            <joint name="left ankle" range="-45 45"/>
            <geom fromto="-0.07 0 0 0.15 0 0" size="0.035"/>
          </body>
        </body>
      </body>
      <body name="right thigh" childclass="right" pos="0 -0.13 -0.04">
        <joint name="right hip" range="-70 50"/>
        <geom fromto="0 0 0 -0.16 0 -0.36" size="0.05" contype="0"/>
        <body name="right shin" pos="-0.16 0 -0.36">
          <joint name="right knee" range="-70 40"/>
          <geom fromto="0 0 0 0.14 0 -0.42" size="0.035" contype="0"/>
          <body name="right foot" pos="0.14 0 -0.42">
            <joint name="right ankle" range="-45 45"/>
            <geom fromto="-0.07 0 0 0.15 0 0" size="0.035"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="left hip" gear="50"/>
    <motor joint="left knee" gear="50"/>
    <motor joint="left ankle" gear="20"/>
    <motor joint="right hip" gear="50"/>
    <motor joint="right knee" gear="50"/>
    <motor joint="right ankle" gear="20"/>
  </actuator>
</mujoco>
