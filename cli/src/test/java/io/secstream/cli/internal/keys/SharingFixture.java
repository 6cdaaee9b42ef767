package io.secstream.cli.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.command.Call;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.keys.ResultKey;
import io.secstream.history.internal.results.ResultKeeper;
import io.secstream.history.internal.service.HistoryServer;
import io.secstream.history.internal.service.Intake;
import io.secstream.history.internal.share.Recipient;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Entries;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A key server and a history service, for an app that keeps its readings and two scopes. */
abstract class SharingFixture extends KeyServerFixture {
  Database database;
  HistoryAddress address;
  private HistoryServer history;

  @Override
  @BeforeEach
  void startServer() throws IOException {
    operator = newOperator(directory);
    database = new Database("jdbc:sqlite:" + directory.resolve("history.db"));
    startHistory(0);
    operator.useHistory(address);
    app =
        operator
            .serve()
            .register(
                Meters.app(Meters.HOURLY + Meters.HOURLY.replace("hourly", "private"))
                    + "history:\n  readings: {}\n  hourly: {retention: 36500d}\n  private: {}\n");
  }

  @AfterEach
  void closeHistory() {
    stopHistory();
    database.close();
  }

  void startHistory(int port) {
    Path signers = operator.identity("trusted").path().resolve("signers.pem");
    history =
        new HistoryServer(
            database,
            Intake.NONE,
            new HistoryServer.Settings("127.0.0.1", port, signers, null),
            Clock.systemUTC());
    address = new HistoryAddress(history.localUrl(), null);
  }

  void stopHistory() {
    history.close();
  }

  String name() {
    return app.plan().app();
  }

  Owner owner() {
    return new Owner(
        new KeyClient(operator.identity("trusted"), operator.url)::call, name(), address);
  }

  /** Stores a meter's total of an hour. */
  void keep(String scope, int hour, String meter, int total) {
    keep(totalOf(scope, hour, meter, total));
  }

  static Result totalOf(String scope, int hour, String meter, int total) {
    return revision(
        scope,
        hour,
        meter,
        0,
        List.of(Value.from(Meters.minute(60 * hour)), Value.from(meter), Value.from(total)));
  }

  void keep(Result result) {
    keeper().keep(List.of(result), "");
  }

  ResultKeeper keeper() {
    return new ResultKeeper(
        owner(), app.plan(), SecretBytes.copyOf(app.describe().getSealingKey().toByteArray()));
  }

  static Result revision(String scope, int hour, String meter, int revision, List<Value> values) {
    return new Result(
        scope,
        Meters.minute(60 * hour).toEpochMilli(),
        List.of(Value.from(meter)),
        revision,
        values,
        null);
  }

  void makeKeys(String... recipients) {
    for (String recipient : recipients) {
      Call.of("share", "key", recipient, "--out", directory.resolve(recipient)).expect(0);
    }
  }

  Path card(String recipient) {
    return directory.resolve(recipient + ".pub");
  }

  RecipientKey key(String recipient) throws IOException {
    return RecipientKey.parse(SecretBytes.copyOf(Files.readAllBytes(directory.resolve(recipient))));
  }

  HistoryClient clientOf(String recipient) throws IOException {
    return new Recipient(key(recipient), name(), address, Clock.systemUTC()).service();
  }

  /** A recipient's command, which gets no configuration. */
  Call as(String recipient, String command, Object... arguments) {
    return Call.of(
        Stream.of(
                List.of("share", command, name()),
                List.of(arguments),
                List.of("--key", directory.resolve(recipient), "--url", address.url()))
            .flatMap(List::stream)
            .toArray());
  }

  /** The totals of the scope "hourly". */
  List<Integer> totalsFor(String recipient, Object... options) {
    return as(
            recipient,
            "read",
            Stream.concat(Stream.of("hourly", "--json"), Stream.of(options)).toArray())
        .expect(0)
        .out()
        .lines()
        .map(line -> Integer.valueOf(line.replaceAll(".*\"total\":(-?\\d+).*", "$1")))
        .toList();
  }

  HistoryPolicy policy() {
    return Format.HISTORY_POLICY.parse(
        new HistoryReader(database, name()).note("policy").toByteArray(),
        HistoryPolicy.parser(),
        HistoryPolicy::getVersion);
  }

  /** All that the cloud has been given so far, for it to keep. */
  List<ShareToken> tokens() {
    return policy().getShelvesList().stream()
        .flatMap(shelf -> shelf.getGrantsList().stream())
        .flatMap(grant -> grant.getTokensList().stream())
        .map(bytes -> ShareToken.parse(bytes.toByteArray()))
        .toList();
  }

  /** The stored totals that a key opens if the cloud helps it with any of these tokens. */
  List<Integer> openedBy(AfghPrivateKey key, List<ShareToken> tokens, String scope) {
    Entries stored =
        new HistoryReader(database, name())
            .entries(EntriesRequest.newBuilder().setShelf(scope).setLimit(100).build());
    assertThat(stored.getEntriesList()).isNotEmpty();
    List<Integer> totals = new ArrayList<>();
    for (HistoryEntry entry : stored.getEntriesList()) {
      Part part =
          stored.getPartsList().stream()
              .filter(each -> each.getId() == entry.getPart())
              .findAny()
              .orElseThrow()
              .getPart();
      tokens.stream()
          .flatMap(token -> open(key, token, part, entry.getReading()).stream())
          .findAny()
          .ifPresent(totals::add);
    }
    return totals;
  }

  private static Optional<Integer> open(
      AfghPrivateKey key, ShareToken token, Part part, EncryptedReading entry) {
    byte[] shared =
        token
            .share(
                AfghCiphertext.parse(
                    token.owner(), Capsule.RANGE, entry.getColumns(0).toByteArray()))
            .toBytes();
    try {
      KeptRow row =
          ResultKey.ofRecipient(key)
              .open(part, entry.toBuilder().setColumns(0, ByteString.copyFrom(shared)).build());
      return row.getValuesCount() == 0
          ? Optional.empty()
          : Optional.of(
              ((Value.Decimal) Literals.fromWire(row.getValues(2))).value().intValueExact());
    } catch (InvalidCiphertextException e) {
      return Optional.empty();
    }
  }
}
