package io.secstream.cli.internal.command.share;

import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.MembersRequest;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "group",
    description = "Adds a member to a group of recipients as its owner, or removes one.",
    subcommands = {GroupCommand.Add.class, GroupCommand.Remove.class})
final class GroupCommand {
  @Command(
      name = "add",
      description = "Adds a founder, who needs no member's vouch. A new name makes a group.")
  static final class Add implements Callable<Integer> {
    @Mixin private SharerAccess owner;

    @Parameters(index = "1", paramLabel = "GROUP", description = "The group of recipients.")
    private String group;

    @Option(
        names = "--member",
        required = true,
        paramLabel = "CARD",
        description = "The founder's card.")
    private Path card;

    @Override
    public Integer call() {
      MembersRequest.Builder request =
          MembersRequest.newBuilder()
              .setGroup(group)
              .setAdd(RecipientFiles.readCard(card).signed());
      return owner.conclude(owner.call(Route.MEMBERS, request.setApp(owner.app()).build()));
    }
  }

  @Command(
      name = "remove",
      description =
          "Bars a member and all whom only it vouched for, and replaces the keys that they had.")
  static final class Remove implements Callable<Integer> {
    @Mixin private SharerAccess owner;

    @Parameters(index = "1", paramLabel = "GROUP", description = "The group of recipients.")
    private String group;

    @Option(
        names = "--member",
        required = true,
        paramLabel = "NAME",
        description = "The name on the member's card.")
    private String member;

    @Override
    public Integer call() {
      return owner.conclude(
          owner.call(
              Route.MEMBERS,
              MembersRequest.newBuilder()
                  .setApp(owner.app())
                  .setGroup(group)
                  .setRemove(member)
                  .build()));
    }
  }
}
