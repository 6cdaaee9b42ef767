package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "renew",
    description =
        "Renews this host's operator's and trusted certificates now, and its list of signing keys.")
final class RenewCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;

  @Override
  public void run() {
    KeySettings keys = config.load().keys();
    List<String> renewed = renewAll(keys);
    if (renewed.isEmpty()) {
      throw new UsageException(
          "neither "
              + keys.operator()
              + " nor "
              + keys.trusted()
              + " holds a certificate; check --config");
    }
    StandardOutput.deliver(String.join("\n", renewed), command.commandLine().getOut());
  }

  /** Returns a line for each. */
  static List<String> renewAll(KeySettings keys) {
    List<String> lines = new ArrayList<>();
    for (Path path : List.of(keys.operator(), keys.trusted())) {
      IdentityFolder folder = new IdentityFolder(path);
      if (folder.exists()) {
        new KeyClient(folder, keys.url()).renew();
        lines.add("Renewed the certificate in " + path + ".");
      }
    }
    return lines;
  }
}
