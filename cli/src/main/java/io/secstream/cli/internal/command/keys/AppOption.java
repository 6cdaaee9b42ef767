package io.secstream.cli.internal.command.keys;

import picocli.CommandLine.Option;

/** Names the app whose keys a command is about. */
final class AppOption {
  @Option(
      names = "--app",
      paramLabel = "NAME",
      description = "The app, if the key manager has several.")
  private String name = "";

  String name() {
    return name;
  }
}
