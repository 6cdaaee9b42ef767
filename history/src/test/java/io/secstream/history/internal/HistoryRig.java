package io.secstream.history.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.appfile.AppFile;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Outgoing;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.history.internal.keys.KeyCalls;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.query.HistoryQuery;
import io.secstream.history.internal.rekey.Rekeying;
import io.secstream.history.internal.results.ResultKeeper;
import io.secstream.history.internal.service.HistoryServer;
import io.secstream.history.internal.service.Intake;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.keymanager.internal.store.LocalMasterKey;
import io.secstream.keymanager.internal.store.MasterKey;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.KeptContracts;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.protocol.internal.wire.AppDefinition;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Enrollee;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.HistoryKeyRequest;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.PlayRequest;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.StoredPart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One app with the real key manager, devices' encryption, history service and database. */
public final class HistoryRig implements AutoCloseable {
  /** The databases that history runs on. */
  public enum Engine {
    SQLITE,
    POSTGRESQL
  }

  /** A query's rows as text, in order, with a failure as its reason after a "!". */
  public record Answer(List<String> rows, HistoryQuery.Account account) {}

  public final String url;
  public final Database database;
  public final HistoryServer server;
  public final KeyClient operator;
  public final KeyClient trusted;
  public final HistoryAddress address;
  public final Path signers;

  private final Path folder;
  private final KeyServer keys;
  private final CompileOptions options;
  private final SharedCiphers ciphers = new SharedCiphers();
  private final Map<List<Object>, StreamEncryptor> devices = new HashMap<>();
  private Plan plan;

  public HistoryRig(Path folder, Engine engine, Scheme additive, String app) {
    this(folder, engine, CompileOptions.defaults().withAdditive(additive), app);
  }

  public HistoryRig(Path folder, Engine engine, CompileOptions options, String app) {
    this.folder = folder;
    this.options = options;
    url =
        engine == Engine.SQLITE
            ? "jdbc:sqlite:" + folder.resolve("history.db")
            : Postgres.newDatabase();
    IdentityFolder operators = new IdentityFolder(folder.resolve("operator"));
    IdentityFolder workers = new IdentityFolder(folder.resolve("trusted"));
    KeyServer.Settings settings = KeyServer.Settings.onLoopback(0);
    MasterKey master = LocalMasterKey.ofText(LocalMasterKey.randomText()).orElseThrow();
    StoreFolder store = new StoreFolder(folder.resolve("store"));
    store.create(master, new StoreFolder.FirstCallers(settings.url(), operators, workers));
    signers = workers.path().resolve("signers.pem");
    database = new Database(url);
    server =
        new HistoryServer(
            database, Intake.NONE, HistoryServer.Settings.onLoopback(signers), Clock.systemUTC());
    address = new HistoryAddress(server.localUrl(), null);
    keys = KeyServer.start(store.open(master), new NoKafka(), settings.withHistory(address));
    operator = new KeyClient(operators, keys.url());
    trusted = new KeyClient(workers, keys.url());
    plan = compile(app);
    operator.call(Route.REGISTER, definition().addGroups("even").addGroups("odd").build());
  }

  public Plan plan() {
    return plan;
  }

  /** As a command has it, with nothing remembered. */
  public Owner owner() {
    return new Owner(trusted::call, plan.app(), address);
  }

  /** To an app whose contracts differ. */
  public void upgrade(String app) {
    List<Plan> earlier =
        plan.versions().stream()
            .map(version -> version.with(withoutEarlier(version.lineage())))
            .toList();
    plan =
        compile(app)
            .inGeneration(plan.generation() + 1)
            .with(
                new Lineage(
                    plan.version() + 1,
                    List.of(),
                    earlier,
                    Map.of(),
                    List.of(),
                    Long.MIN_VALUE,
                    Map.of()));
    operator.call(Route.UPGRADE, definition().build());
  }

  public void rotate(String... groups) {
    assertThat(
            operator
                .call(
                    Route.ROTATE, RotateRequest.newBuilder().addAllGroups(List.of(groups)).build())
                .getFailuresList())
        .isEmpty();
  }

  /**
   * Encrypts readings of the first stream as their devices would, under their groups' present keys.
   */
  public List<HistoryBatch> encrypt(List<Map<String, Object>> readings) {
    DeviceContract contract = plan.sources().get(0).contract();
    KeptContract kept =
        KeptContracts.of(contract, plan.history().stream(contract.stream()).orElseThrow());
    Map<String, StreamEncryptor> byName = new HashMap<>();
    List<Draft> drafts = new ArrayList<>();
    for (Map<String, Object> reading : readings) {
      List<Value> values = contract.inFieldOrder(reading);
      drafts.add(
          byName
              .computeIfAbsent(
                  StreamEncryptor.deviceName(contract, values), name -> encryptorOf(name, contract))
              .draft(values));
    }
    Map<Long, HistoryBatch.Builder> batches = new LinkedHashMap<>();
    for (Outgoing outgoing : Draft.encrypt(drafts)) {
      EncryptedReading reading =
          Format.ENVELOPE
              .parse(outgoing.envelope().toByteArray(), Envelope.parser(), Envelope::getVersion)
              .getReading();
      batches
          .computeIfAbsent(reading.getKeySet(), keySet -> batchOf(kept, keySet))
          .addReadings(reading);
    }
    return batches.values().stream().map(HistoryBatch.Builder::build).toList();
  }

  /** Returns how many were new. */
  public long store(List<HistoryBatch> batches) {
    return new HistoryWriter(database, plan.app(), Clock.systemUTC()).store(batches, "", "");
  }

  public void send(List<Map<String, Object>> readings) {
    assertThat(store(encrypt(readings))).isEqualTo(readings.size());
  }

  public ResultKeeper keeper() {
    return keeper(operator::call);
  }

  ResultKeeper keeper(KeyCalls keyManager) {
    ByteString sealingKey =
        operator.call(Route.APP, AppRequest.getDefaultInstance()).getSealingKey();
    return new ResultKeeper(
        new Owner(keyManager, plan.app(), address),
        plan,
        SecretBytes.copyOf(sealingKey.toByteArray()));
  }

  public Answer ask(String sql) {
    return ask(owner(), sql);
  }

  public static Answer ask(Owner owner, String sql) {
    return run(new HistoryQuery(owner.service(), owner, sql, true));
  }

  static Answer run(HistoryQuery query) {
    List<Result> results = new ArrayList<>();
    HistoryQuery.Account account = query.run(results::add);
    results.sort(
        Comparator.comparingLong(Result::windowStartMillis)
            .thenComparing(Result::key, Value.LIST_ORDER));
    return new Answer(results.stream().map(HistoryRig::textOf).toList(), account);
  }

  public List<Rekeying.Outcome> rekey() {
    return new Rekeying(owner(), false, false).run(shelf -> true, (done, total) -> {});
  }

  public List<StoredPart> parts() {
    return owner()
        .service()
        .call(HistoryRoute.INVENTORY, InventoryRequest.getDefaultInstance())
        .getPartsList();
  }

  /** Runs a statement on the database itself, and gives the first column of any rows. */
  public List<Object> sql(String statement) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement running = connection.createStatement()) {
      List<Object> column = new ArrayList<>();
      if (running.execute(statement)) {
        for (ResultSet rows = running.getResultSet(); rows.next(); ) {
          column.add(
              rows.getObject(1) instanceof Number number
                  ? Long.valueOf(number.longValue())
                  : rows.getObject(1));
        }
      }
      return column;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * All that the database holds, with bytes in hexadecimal. For SQLite that is its files, free
   * pages and log too.
   */
  public String dump() throws IOException, InterruptedException {
    if (url.startsWith("jdbc:postgresql:")) {
      String text = Postgres.dump(url);
      return text + HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
    return HexFormat.of().formatHex(Files.readAllBytes(folder.resolve("history.db")))
        + HexFormat.of().formatHex(Files.readAllBytes(folder.resolve("history.db-wal")));
  }

  @Override
  public void close() {
    try (database;
        server) {
      keys.close();
    }
  }

  private static String textOf(Result result) {
    return result.failure() != null
        ? "!" + result.failure()
        : result.values().stream()
            .map(value -> value.toText(ZoneOffset.UTC))
            .collect(Collectors.joining("|"));
  }

  private static Lineage withoutEarlier(Lineage lineage) {
    return new Lineage(
        lineage.version(), List.of(), List.of(), Map.of(), List.of(), Long.MIN_VALUE, Map.of());
  }

  private Plan compile(String app) {
    try {
      return TopologyCompiler.compile(
              AppFile.load(Files.writeString(folder.resolve("app.yaml"), app)), options)
          .plan();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private AppDefinition.Builder definition() {
    return AppDefinition.newBuilder().setPlan(PlanJson.write(plan)).setClock(AppClock.FILES);
  }

  private StreamEncryptor encryptorOf(String name, DeviceContract contract) {
    Enrollee device =
        Enrollee.newBuilder()
            .setName(name)
            .setGroup(name.hashCode() % 2 == 0 ? "even" : "odd")
            .build();
    ByteString bytes =
        operator
            .call(Route.PLAY, PlayRequest.newBuilder().addDevices(device).build())
            .getBundles(0);
    DeviceBundle bundle = DeviceBundle.parse(SecretBytes.copyOf(bytes.toByteArray()));
    return devices.computeIfAbsent(
        List.of(name, bundle.keys().id()),
        absent -> new StreamEncryptor(bundle, contract, ciphers));
  }

  private HistoryBatch.Builder batchOf(KeptContract kept, long keySet) {
    HistoryKeyRequest request =
        HistoryKeyRequest.newBuilder()
            .setKey(keySet)
            .setContract(kept.getContract().getId())
            .build();
    return HistoryBatch.newBuilder()
        .setVersion(Format.HISTORY_BATCH.version())
        .setPart(
            Part.newBuilder()
                .setShelf(kept.getContract().getStream())
                .setKey(keySet)
                .setReadings(KeptContracts.layoutOf(kept))
                .setPublicKeys(trusted.call(Route.HISTORY_KEY, request).getPublicKeys()));
  }
}
