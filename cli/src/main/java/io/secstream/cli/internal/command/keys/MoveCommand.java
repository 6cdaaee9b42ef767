package io.secstream.cli.internal.command.keys;

import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.MoveRequest;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "move",
    description = "Moves devices to another group, and rotates the groups that they leave.")
final class MoveCommand implements Callable<Integer> {
  @Mixin private OperatorAccess operator;
  @Mixin private AppOption app;
  @Mixin private WaitOption wait;

  @Parameters(paramLabel = "DEVICE", arity = "1..*", description = "The devices.")
  private List<String> devices;

  @Option(
      names = "--group",
      paramLabel = "NAME",
      required = true,
      description = "Their new group, which is made if it is new.")
  private String group;

  @Override
  public Integer call() throws InterruptedException {
    return operator.conclude(
        operator.call(
            Route.MOVE,
            MoveRequest.newBuilder()
                .setApp(app.name())
                .addAllDevices(devices)
                .setGroup(group)
                .build()),
        wait.span());
  }
}
