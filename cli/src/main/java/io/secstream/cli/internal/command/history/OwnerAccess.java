package io.secstream.cli.internal.command.history;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.command.SubmittedApp;
import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.results.Delivery;
import io.secstream.cli.internal.results.HistorySink;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.PendingWork;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.history.internal.keys.Owner;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.PrintWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The arguments of a command that calls the history service as an app's owner. */
final class OwnerAccess {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;
  private @Nullable ClusterConfig loaded;

  /** One who can open entries. */
  Owner trusted() {
    IdentityFolder trusted = new IdentityFolder(cluster().keys().trusted());
    if (!trusted.exists()) {
      throw new UsageException(
          "this needs history's keys, which only a trusted host gets, and %s holds no certificate; run it on a trusted host, or check keys.trusted"
              .formatted(trusted.path()));
    }
    return ownerBy(trusted);
  }

  /** One who can count and delete entries, by whichever certificate this host has. */
  Owner any() {
    IdentityFolder trusted = new IdentityFolder(cluster().keys().trusted());
    return ownerBy(!operator().exists() && trusted.exists() ? trusted : operator());
  }

  /** The app's plan, if this host may ask for it. */
  Optional<Plan> plan(Owner owner) {
    return Optional.of(operator())
        .filter(IdentityFolder::exists)
        .map(
            folder ->
                clientOf(folder)
                    .call(
                        Route.APP, AppRequest.newBuilder().setApp(owner.known().getApp()).build()))
        .map(reply -> PlanJson.read(reply.getDefinition().getPlan()));
  }

  /**
   * Waits for the app to process what was published, and delivers the results that it keeps. The
   * service may still have readings to store.
   */
  void awaitApp(Owner owner) throws InterruptedException {
    if (!operator().exists()) {
      warn(
          "%s holds no operator's certificate, so this cannot wait for the app, nor bring kept results up to date"
              .formatted(operator().path()));
      return;
    }
    try (Site site = Site.standing(cluster())) {
      AppReply described = Deployment.describe(site, owner.known().getApp());
      Plan plan = PlanJson.read(described.getDefinition().getPlan());
      boolean keepsResults = !plan.history().results().isEmpty();
      PendingWork pending = new PendingWork(site, plan);
      if (!(keepsResults ? pending.awaitResults() : pending.awaitCloud())) {
        warn(PendingWork.WARNING);
      }
      if (keepsResults) {
        deliverResults(site, described);
      }
    }
  }

  void print(String text) {
    StandardOutput.deliver(text, command.commandLine().getOut());
  }

  void warn(String warning) {
    tell("warning: " + warning);
  }

  void tell(String message) {
    err().println(TerminalText.printable(message));
  }

  PrintWriter err() {
    return command.commandLine().getErr();
  }

  private void deliverResults(Site site, AppReply described) throws InterruptedException {
    KafkaAccess kafka = site.kafka().impatient();
    try (ResultReader reader = new ResultReader(kafka, described)) {
      new Delivery(kafka, reader, /* follow= */ false, this::warn)
          .to(() -> new HistorySink(site.keys(), cluster().history().address(), described));
      reader.failure().ifPresent(reason -> warn("the app is held up: " + reason));
    }
  }

  private Owner ownerBy(IdentityFolder folder) {
    return new Owner(clientOf(folder)::call, app.name(), cluster().history().address());
  }

  private KeyClient clientOf(IdentityFolder folder) {
    return new KeyClient(folder, cluster().keys().url());
  }

  private IdentityFolder operator() {
    return new IdentityFolder(cluster().keys().operator());
  }

  private ClusterConfig cluster() {
    if (loaded == null) {
      loaded = config.load();
    }
    return loaded;
  }
}
