# What the build needs beside a C++20 compiler. `./dev` installs it into .env/.
name: prunelint
channels:
  - conda-forge
dependencies:
  - antlr=4.13.2
  - antlr-cpp-runtime=4.13.1
  - ccache=4.14
  - cli11=2.7.2
  - cmake=4.4.4
  - doctest=2.5.2
  - fmt=12.2.0
  - gperftools=2.18.1
  - libabseil-static=20220623.0
  - ninja=1.13.2
  - nlohmann_json=3.12.0
  - quickjs=2025.09.13
  - tomlplusplus=3.3.0
  - tzdata=2026c
  - utfcpp=4.09
  - yaml=0.2.5
