<!-- A dog with a servo in each hip and each knee. Only its paws and its trunk touch the ground. -->
<mujoco model="quadruped">
  <option timestep="0.005" integrator="implicitfast"/>
  <default>
    <joint axis="0 1 0" armature="0.02" damping="0.3"/>
    <geom type="capsule" contype="0" conaffinity="0" density="500" rgba="0.94 0.58 0.18 1"/>
    <position kp="25" kv="0.5" inheritrange="1" forcerange="-15 15"/>
    <default class="thigh"><geom fromto="0 0 0 -0.1 0 -0.17" size="0.04" rgba="0.16 0.42 0.72 1"/></default>
    <default class="shin"><geom fromto="0 0 0 0.1 0 -0.18" size="0.024" rgba="0.30 0.60 0.90 1"/></default>
    <default class="paw"><geom type="sphere" pos="0.1 0 -0.18" size="0.034" contype="1" rgba="0.3 0.33 0.38 1"/></default>
  </default>
  <worldbody>
    <geom name="ground" type="plane" size="0 0 1" conaffinity="1"/>
    <body name="trunk" pos="0 0 0.41">
      <freejoint name="trunk"/>
      <geom type="box" size="0.29 0.11 0.06" density="350" contype="1"/>
      <geom fromto="0.28 0 0.03 0.36 0 0.14" size="0.04" density="100"/>
      <geom fromto="0.36 0 0.16 0.46 0 0.14" size="0.058" density="100"/>
      <geom fromto="-0.3 0 0.05 -0.42 0 0.18" size="0.018" density="100"/>
      <body name="front left thigh" pos="0.24 0.15 -0.02">
        <joint name="front left hip" range="-50 50"/>
        <geom class="thigh"/>
        <body name="front left" pos="-0.1 0 -0.17">
          <joint name="front left knee" range="-50 50"/>
          <geom class="shin"/>
          <geom class="paw"/>
        </body>
      </body>
      <body name="front right thigh" pos="0.24 -0.15 -0.02">
        <joint name="front right hip" range="-50 50"/>
        <geom class="thigh"/>
        <body name="front right" pos="-0.1 0 -0.17">
          <joint name="front right knee" range="-50 50"/>
          <geom class="shin"/>
          <geom class="paw"/>
        </body>
      </body>
      <body name="hind left thigh" pos="-0.24 0.15 -0.02">
        <joint name="hind left hip" range="-50 50"/>
        <geom class="thigh"/>
        <body name="hind left" pos="-0.1 0 -0.17">
          <joint name="hind left knee" range="-50 50"/>
          <geom class="shin"/>
          <geom class="paw"/>
        </body>
      </body>
      <body name="hind right thigh" pos="-0.24 -0.15 -0.02">
        <joint name="hind right hip" range="-50 50"/>
        <geom class="thigh"/>
        <body name="hind right" pos="-0.1 0 -0.17">
          <joint name="hind right knee" range="-50 50"/>
          <geom class="shin"/>
          <geom class="paw"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position joint="front left hip"/>
    <position joint="front left knee"/>
    <position joint="front right hip"/>
    <position joint="front right knee"/>
    <position joint="hind left hip"/>
    <position joint="hind left knee"/>
    <position joint="hind right hip"/>
    <position joint="hind right knee"/>
  </actuator>
</mujoco>
