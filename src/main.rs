fn main() -> std::process::ExitCode {
    fsmooth::cli::main()
}
