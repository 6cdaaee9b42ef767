package io.secstream.cli.internal.run;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.sizing.Sizing;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.protocol.internal.wire.AppDefinition;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.Enrollee;
import io.secstream.protocol.internal.wire.PlayRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.TableRequest;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.scheduler.TierScheduler;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** One app at a site: its keys, its topics and its two topologies. */
public final class Deployment {
  private final LoadedApp app;
  private final Site site;
  private final AppClock clock;
  private final IngressKey ingressKey;

  private Deployment(LoadedApp app, Site site, AppClock clock) {
    this.app = app;
    this.site = site;
    this.clock = clock;
    this.ingressKey = IngressKey.fromWire(describe(site, app.plan().app()).getIngressKey());
  }

  /** As {@link #register}, for an app that takes only files and has one group. */
  public static Deployment forFiles(LoadedApp app, Site site) {
    return register(app, site, AppClock.FILES, List.of());
  }

  /**
   * Makes the keys and the topics, so that devices can publish. Nothing runs until {@link #start}.
   */
  public static Deployment register(LoadedApp app, Site site, AppClock clock, List<String> groups) {
    site.keys()
        .call(
            Route.REGISTER,
            AppDefinition.newBuilder()
                .setPlan(PlanJson.write(app.plan()))
                .setOptions(
                    StoredOptions.write(
                        app.options()
                            .with(app.options().inheritance().withQueriesOf(app.topology()))))
                .setExplanation(app.compilation().explanation().toJson())
                .setClock(clock)
                .addAllGroups(groups)
                .build());
    return new Deployment(app, site, clock);
  }

  /**
   * The app as it was submitted, if one of its name was.
   *
   * @throws UsageException if it has been changed since
   */
  public static Optional<Deployment> find(LoadedApp app, Site site) {
    AppDefinition stored;
    try {
      stored = describe(site, app.plan().app()).getDefinition();
    } catch (KeyServiceException e) {
      if (e.reason() == KeyServiceException.Reason.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
    Plan running = PlanJson.read(stored.getPlan());
    try {
      LoadedApp asSubmitted = app.compiledWith(StoredOptions.read(stored.getOptions()));
      if (running.isVersionOf(asSubmitted.plan())) {
        return Optional.of(new Deployment(asSubmitted.running(running), site, stored.getClock()));
      }
    } catch (InvalidAppException e) {
      LoggerFactory.getLogger(Deployment.class).debug("The app does not fit its submitted form", e);
    }
    throw new UsageException(
        "app "
            + running.app()
            + " has been changed since it was submitted; use it as it was, or run 'secstream upgrade'");
  }

  public static AppReply describe(Site site, String app) {
    return site.keys().call(Route.APP, AppRequest.newBuilder().setApp(app).build());
  }

  /**
   * Submits each topology that does not run, without waiting for workers, and says if there was
   * one.
   */
  public boolean start() {
    return start(Arrangement.defaultFor(app.options()));
  }

  /** As {@link #start()}, with the topologies and workers that the arrangement asks for. */
  public boolean start(Arrangement arrangement) {
    List<TierTopology> missing =
        topologies(arrangement).stream()
            .filter(tier -> site.storm().state(tier.name()).isEmpty())
            .toList();
    missing.forEach(tier -> site.storm().submit(tier.name(), tier.config(), tier.topology()));
    return !missing.isEmpty();
  }

  /** Waits until both topologies are assigned, and throws unless each is wholly on its own tier. */
  public void requirePlaced() {
    requirePlaced(Arrangement.defaultFor(app.options()));
  }

  public void requirePlaced(Arrangement arrangement) {
    for (TierTopology tier : topologies(arrangement)) {
      Object wanted = tier.config().get(TierScheduler.TIER_KEY);
      Map<String, String> placement = site.storm().placement(tier.name());
      if (!placement.values().stream().allMatch(placed -> placed.equals(wanted))) {
        throw new RunFailedException(
            "topology %s belongs on %s supervisors, but was placed as %s"
                .formatted(tier.name(), wanted, placement));
      }
    }
  }

  public void stop() {
    stop(site, plan().app());
  }

  /** Ends the app's topologies, and says if any ran. Its keys, topics and state stay. */
  public static boolean stop(Site site, String app) {
    boolean cloudRan = stop(site, app, Tier.CLOUD);
    return stop(site, app, Tier.TRUSTED) || cloudRan;
  }

  static boolean stop(Site site, String app, Tier tier) {
    String name = TierTopology.nameOf(app, tier);
    boolean ran = site.storm().state(name).isPresent();
    if (ran) {
      site.storm().kill(name);
    }
    return ran;
  }

  /** The cloud's topology, then the trusted one. */
  public List<TierTopology> topologies() {
    return site.topologies(app, clock != AppClock.FILES);
  }

  /**
   * Replaces a table for the panes that start at or after a time. Readings that the cloud has
   * already taken keep the rows that they were joined with.
   */
  public void publish(String table, List<List<Value>> rows, long fromMillis) {
    TableRequest.Builder request =
        TableRequest.newBuilder().setApp(plan().app()).setTable(table).setFromMillis(fromMillis);
    rows.forEach(row -> request.addRowsBuilder().addAllValues(Literals.toWire(row)));
    site.keys().call(Route.TABLE, request.build());
  }

  /** Returns once the group's next epoch is active. */
  public void rotate(String group) {
    Report report =
        site.keys()
            .call(
                Route.ROTATE,
                RotateRequest.newBuilder().setApp(plan().app()).addGroups(group).build());
    if (report.getFailuresCount() > 0) {
      throw new RunFailedException(report.getFailures(0));
    }
  }

  /** The bundles with which to send in these devices' names. A revoked device has none. */
  public List<Optional<DeviceBundle>> bundlesOf(List<Enrollee> devices) {
    return site
        .keys()
        .call(
            Route.PLAY,
            PlayRequest.newBuilder().setApp(plan().app()).addAllDevices(devices).build())
        .getBundlesList()
        .stream()
        .map(
            bytes ->
                Optional.of(bytes)
                    .filter(given -> !given.isEmpty())
                    .map(given -> DeviceBundle.parse(SecretBytes.copyOf(given.toByteArray()))))
        .toList();
  }

  public DeviceBundle enrol(String device, String stream) {
    return bundlesOf(List.of(Enrollee.newBuilder().setName(device).addStreams(stream).build()))
        .get(0)
        .orElseThrow();
  }

  /** What the key manager says of the app now. */
  public AppReply describe() {
    return describe(site, plan().app());
  }

  /** What marks are tagged with. It is at hand while the key manager is away. */
  public IngressKey ingressKey() {
    return ingressKey;
  }

  /** Reads the results from their beginning. */
  public ResultReader results() {
    return new ResultReader(site.kafka(), describe());
  }

  public LoadedApp app() {
    return app;
  }

  public Plan plan() {
    return app.plan();
  }

  public KafkaAccess kafka() {
    return site.kafka();
  }

  private List<TierTopology> topologies(Arrangement arrangement) {
    List<TierTopology> both = topologies();
    both.get(0).config().setNumWorkers(arrangement.workers());
    both.get(1).config().setNumWorkers(Sizing.workersFor(app.options().trustedPartitions()));
    return arrangement.trustedApart() ? both.subList(0, 1) : both;
  }
}
