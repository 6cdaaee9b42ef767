package io.secstream.cli.internal.command.history;

import picocli.CommandLine.Command;

/** {@code secstream history}. */
@Command(
    name = "history",
    description = "Serves, queries, re-keys and deletes what apps keep as ciphertexts.",
    subcommands = {
      HistoryServeCommand.class,
      QueryCommand.class,
      HistoryStatusCommand.class,
      RekeyCommand.class,
      DropCommand.class
    })
public final class HistoryCommand {}
