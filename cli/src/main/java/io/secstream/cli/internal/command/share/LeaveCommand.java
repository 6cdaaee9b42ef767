package io.secstream.cli.internal.command.share;

import io.secstream.protocol.internal.history.sharing.Card;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "leave",
    description = "Leaves a group for good, with all whom only you vouched for.")
final class LeaveCommand implements Runnable {
  @Mixin private RecipientAccess access;

  @Parameters(index = "1", paramLabel = "GROUP", description = "The group of recipients.")
  private String group;

  @Override
  public void run() {
    List<Card> others = access.recipient().leave(group);
    access.print("You have left group '" + group + "'.");
    others.forEach(other -> access.print("So has " + other + ", who had no other vouch."));
  }
}
