package io.secstream.cli.internal.command.keys;

import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.RevokeRequest;
import io.secstream.protocol.internal.wire.Role;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "revoke",
    description = "Denies a device, cuts its readings off and rotates its group.")
final class RevokeCommand implements Callable<Integer> {
  @Mixin private OperatorAccess operator;
  @Mixin private AppOption app;
  @Mixin private WaitOption wait;

  @Parameters(paramLabel = "DEVICE", description = "Its name.")
  private String name;

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      converter = RoleName.class,
      description = "device (the default), trusted or operator.")
  private Role role = Role.DEVICE;

  @Override
  public Integer call() throws InterruptedException {
    return operator.conclude(
        operator.call(
            Route.REVOKE,
            RevokeRequest.newBuilder().setRole(role).setApp(app.name()).setName(name).build()),
        wait.span());
  }
}
