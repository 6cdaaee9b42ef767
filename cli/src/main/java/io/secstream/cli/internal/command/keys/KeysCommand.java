package io.secstream.cli.internal.command.keys;

import picocli.CommandLine.Command;

/** {@code secstream keys}. */
@Command(
    name = "keys",
    description = "The key manager: enrols devices, and rotates, revokes and destroys keys.",
    subcommands = {
      InitCommand.class,
      ServeCommand.class,
      EnrolCommand.class,
      JoinCommand.class,
      AuthorityCommand.class,
      KeyStatusCommand.class,
      RotateCommand.class,
      MoveCommand.class,
      RevokeCommand.class,
      DestroyCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      AuditCommand.class,
      ReplaceCommand.class,
      RenewCommand.class,
      RecoverCommand.class
    })
public final class KeysCommand {}
