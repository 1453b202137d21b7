# Read by CPack. The MPI plug-in is loaded only under mpirun, which brings the library, so the package need not.
set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps -xlibopenmpi3 -xlibopenmpi3t64 -xlibopenmpi40)
