packages:
  - packages/*
  - bench

verifyDepsBeforeRun: install

# None of these needs its install script.
ignoredBuiltDependencies:
  - bufferutil
  - esbuild
  - msgpackr-extract
  - protobufjs
