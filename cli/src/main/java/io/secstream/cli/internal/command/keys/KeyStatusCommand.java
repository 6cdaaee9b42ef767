package io.secstream.cli.internal.command.keys;

import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.StatusRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Shows groups, epochs, their phases and ages, and the devices on each.")
final class KeyStatusCommand implements Runnable {
  private static final int STRAGGLERS_SHOWN = 10;

  @Mixin private OperatorAccess operator;
  @Mixin private AppOption app;

  @Option(
      names = "--json",
      description = "Prints JSON, with every straggler and destroyed epoch, in place of tables.")
  private boolean json;

  @Override
  public void run() {
    String status =
        operator
            .call(
                Route.STATUS,
                StatusRequest.newBuilder()
                    .setApp(app.name())
                    .setStragglers(json ? Integer.MAX_VALUE : STRAGGLERS_SHOWN)
                    .build())
            .getJson();
    operator.print(json ? status : StatusText.of(KeyStatus.parse(status)));
  }
}
