package io.secstream.cli.internal.command.keys;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "recover",
    description =
        "Makes new operator's and trusted hosts' certificates from the stopped store, when yours are lost or have expired.")
final class RecoverCommand implements Runnable {
  @Mixin private StoreAccess access;

  @Override
  public void run() {
    access.store().recertify(access.masterKey().existing(), access.firstCallers());
    access.print(access.whereCertificatesAre());
  }
}
