package io.secstream.cli.internal.command.share;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.StatusRequest;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "list",
    description = "Shows an app's scopes, who may read each, and the members of its groups.")
final class ListCommand implements Runnable {
  @Mixin private SharerAccess owner;

  @Override
  public void run() {
    KeyStatus.AppKeyStatus app =
        KeyStatus.parse(
                owner
                    .call(Route.STATUS, StatusRequest.newBuilder().setApp(owner.app()).build())
                    .getJson())
            .apps()
            .get(0);
    if (app.scopes().isEmpty()) {
      owner.print("App " + app.name() + " keeps no results in history, so it has none to share.");
      return;
    }
    String text =
        TextTable.render(
            List.of("scope", "shared with", "fingerprint", "since"),
            app.scopes().stream().flatMap(ListCommand::rowsOf).toList());
    if (!app.recipientGroups().isEmpty()) {
      text +=
          "\n"
              + TextTable.render(
                  List.of("group", "member", "fingerprint", "vouched for by"),
                  app.recipientGroups().stream().flatMap(ListCommand::rowsOf).toList());
    }
    StandardOutput.deliver(text, owner.out());
  }

  private static Stream<List<String>> rowsOf(KeyStatus.Scope scope) {
    return scope.grantees().isEmpty()
        ? Stream.of(List.of(scope.name(), "(nobody)", "", ""))
        : scope.grantees().stream()
            .map(
                each ->
                    List.of(
                        scope.name(),
                        each.toText(),
                        Objects.requireNonNullElse(each.fingerprint(), ""),
                        each.since()));
  }

  private static Stream<List<String>> rowsOf(KeyStatus.RecipientGroup group) {
    return group.members().isEmpty()
        ? Stream.of(List.of(group.name(), "(nobody)", "", ""))
        : group.members().stream()
            .map(each -> List.of(group.name(), each.name(), each.fingerprint(), vouchersOf(each)));
  }

  private static String vouchersOf(KeyStatus.Member member) {
    return Stream.concat(
            member.founder() ? Stream.of("the owner") : Stream.empty(), member.vouchedBy().stream())
        .collect(Collectors.joining(", "));
  }
}
