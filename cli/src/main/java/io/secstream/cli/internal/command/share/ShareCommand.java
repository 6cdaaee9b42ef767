package io.secstream.cli.internal.command.share;

import picocli.CommandLine.Command;

/** {@code secstream share}. */
@Command(
    name = "share",
    description = "Lets others read chosen results, which the cloud re-encrypts to their own keys.",
    subcommands = {
      NewKeyCommand.class,
      GrantCommand.class,
      UnshareCommand.class,
      ListCommand.class,
      ReadCommand.class,
      GroupCommand.class,
      VouchCommand.class,
      LeaveCommand.class
    })
public final class ShareCommand {}
