package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.keys.MasterKeys;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.ReplaceRequest;
import io.secstream.protocol.internal.wire.Report;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replace",
    description = "Replaces the authority, the signing key or the master key.")
final class ReplaceCommand implements Runnable {
  @Mixin private StoreAccess access;

  @Parameters(
      paramLabel = "KEY",
      description =
          "authority or signing-key, while the server runs; master-key, while it is stopped.")
  private String key;

  @Option(
      names = "--finish",
      description = "Stops trusting the earlier authorities or signing keys.")
  private boolean finish;

  @Option(
      names = "--new-master-key-file",
      paramLabel = "FILE",
      description =
          "The new master key, which is made if it is missing; by default $SECSTREAM_NEW_MASTER_KEY, $SECSTREAM_NEW_PASSPHRASE or a prompt.")
  private @Nullable Path newMasterKeyFile;

  @Override
  public void run() {
    switch (key) {
      case "authority" -> replaceInServer(ReplaceRequest.Key.AUTHORITY);
      case "signing-key" -> replaceInServer(ReplaceRequest.Key.SIGNING_KEY);
      case "master-key" -> replaceMasterKey();
      default ->
          throw new UsageException(
              "there is no key '"
                  + key
                  + "'; "
                  + Mends.choose(key, List.of("authority", "signing-key", "master-key")));
    }
  }

  private void replaceInServer(ReplaceRequest.Key which) {
    if (newMasterKeyFile != null) {
      throw new UsageException("--new-master-key-file is for master-key; leave it out");
    }
    KeySettings keys = access.config().keys();
    Report report =
        OperatorAccess.clientOf(keys)
            .call(
                Route.REPLACE, ReplaceRequest.newBuilder().setKey(which).setFinish(finish).build());
    report.getLinesList().forEach(access::print);
    RenewCommand.renewAll(keys).forEach(access::print);
  }

  private void replaceMasterKey() {
    if (finish) {
      throw new UsageException("the master key is replaced in one step; leave --finish out");
    }
    access
        .store()
        .replaceMasterKey(access.masterKey().existing(), MasterKeys.next(newMasterKeyFile)::fresh);
    access.print(
        "The store is under the new master key; give that to 'keys serve' from now on.",
        "Earlier backups still open with the old one. Make a new backup, and delete them.");
  }
}
