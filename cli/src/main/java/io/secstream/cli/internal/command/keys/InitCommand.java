package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "init",
    description =
        "Makes the key store, its authority and the first certificates. A master key file that is missing is made too.")
final class InitCommand implements Runnable {
  @Mixin private StoreAccess access;

  @Override
  public void run() {
    StoreFolder store = access.store();
    StoreFolder.FirstCallers callers = access.firstCallers();
    if (store.exists()) {
      throw new UsageException(store.path() + " holds a key store already; it was left as it is");
    }
    for (IdentityFolder folder : List.of(callers.operator(), callers.trusted())) {
      if (folder.exists()) {
        throw new UsageException(
            folder.path()
                + " holds the certificate of another store; restore that store's backup, or remove the folder");
      }
    }
    store.create(access.masterKey().fresh(), callers);
    access.print(
        "Made the key store in " + store.path() + ".",
        access.whereCertificatesAre(),
        "Keep a copy of the master key or passphrase elsewhere: without it, no backup opens.");
  }
}
