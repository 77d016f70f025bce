# shellcheck shell=bash
# The .NET SDK: the one on the PATH, or else conda-forge's in build/tools, which needs no package from the network.

install_dotnet() {
    [[ -x ${root:?}/build/tools/dotnet/lib/dotnet/dotnet ]] && return
    if ! command -v micromamba >/dev/null; then
        echo "This needs the .NET SDK, 8 or later, or micromamba to install it from conda-forge." >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$root/build/tools/dotnet" --channel conda-forge dotnet-sdk=8 >&2
}

need_dotnet() {
    export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
    command -v dotnet >/dev/null && return
    install_dotnet
    export DOTNET_ROOT=$root/build/tools/dotnet/lib/dotnet DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export PATH=$DOTNET_ROOT:$PATH RestoreSources=$DOTNET_ROOT/packs
}
