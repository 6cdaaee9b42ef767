package io.secstream.cli.internal.command.share;

import io.secstream.protocol.internal.history.sharing.Card;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "join",
    description = "Lets another join a group that you are in, by vouching for their card.")
final class VouchCommand implements Runnable {
  @Mixin private RecipientAccess access;

  @Parameters(index = "1", paramLabel = "GROUP", description = "The group of recipients.")
  private String group;

  @Option(
      names = "--member",
      required = true,
      paramLabel = "CARD",
      description = "The newcomer's card.")
  private Path card;

  @Override
  public void run() {
    Card newcomer = RecipientFiles.readCard(card);
    access.recipient().vouchFor(group, newcomer);
    access.print("You vouch for %s in group '%s'.".formatted(newcomer, group));
  }
}
