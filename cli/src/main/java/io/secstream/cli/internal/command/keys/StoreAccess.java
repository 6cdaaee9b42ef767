package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.keys.MasterKeys;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of a command that opens the store's own file, on the key manager's host. */
final class StoreAccess {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Mixin private ConfigOption config;

  @Option(
      names = "--master-key-file",
      paramLabel = "FILE",
      description =
          "The master key; by default keys.master_key_file, $SECSTREAM_MASTER_KEY, $SECSTREAM_PASSPHRASE or a prompt.")
  private @Nullable Path masterKeyFile;

  ClusterConfig config() {
    return config.load();
  }

  StoreFolder store() {
    return new StoreFolder(config().keys().store());
  }

  MasterKeys masterKey() {
    return MasterKeys.current(
        masterKeyFile == null ? config().keys().masterKeyFile() : masterKeyFile);
  }

  StoreFolder.FirstCallers firstCallers() {
    KeySettings keys = config().keys();
    return new StoreFolder.FirstCallers(
        keys.url(), new IdentityFolder(keys.operator()), new IdentityFolder(keys.trusted()));
  }

  String whereCertificatesAre() {
    KeySettings keys = config().keys();
    return "Your certificate is in "
        + keys.operator()
        + ", and that of trusted hosts in "
        + keys.trusted()
        + ".";
  }

  void print(String... lines) {
    StandardOutput.deliver(String.join("\n", lines), command.commandLine().getOut());
  }
}
