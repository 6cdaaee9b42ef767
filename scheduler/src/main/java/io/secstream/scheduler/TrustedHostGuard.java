package io.secstream.scheduler;

import io.secstream.scheduler.internal.RefusedException;
import io.secstream.scheduler.internal.TopologyManifest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.container.DefaultResourceIsolationManager;
import org.apache.storm.daemon.supervisor.AdvancedFSOps;
import org.apache.storm.daemon.supervisor.ExitCodeCallback;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ConfigUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a supervisor start a worker only for a jar, topology and configuration that the owner
 * signed.
 *
 * <pre>
 * # storm.yaml of a trusted supervisor
 * storm.resource.isolation.plugin.enable: true
 * storm.resource.isolation.plugin: io.secstream.scheduler.TrustedHostGuard
 * secstream.guard.signers: /etc/secstream/signers.pem
 * </pre>
 */
public final class TrustedHostGuard extends DefaultResourceIsolationManager {
  /** Names the PEM file of the owner's public keys, which is read anew for each worker. */
  public static final String SIGNERS_KEY = "secstream.guard.signers";

  private static final Logger LOG = LoggerFactory.getLogger(TrustedHostGuard.class);
  private static final int REFUSED = 1;

  /** The supervisor calls this by reflection. */
  public TrustedHostGuard() {}

  @Override
  public void launchWorkerProcess(
      String user,
      String topologyId,
      Map<String, Object> settings,
      int port,
      String workerId,
      List<String> command,
      Map<String, String> environment,
      String logPrefix,
      ExitCodeCallback onExit,
      File directory)
      throws IOException {
    Optional<String> objection = objectionTo(topologyId, settings);
    if (objection.isPresent()) {
      // Throwing would end the supervisor.
      LOG.error("Refused to start a worker of {}: {}", topologyId, objection.get());
      onExit.call(REFUSED);
      return;
    }
    super.launchWorkerProcess(
        user,
        topologyId,
        settings,
        port,
        workerId,
        command,
        environment,
        logPrefix,
        onExit,
        directory);
  }

  /** Nimbus could otherwise have a heap that holds keys dumped. */
  @Override
  public boolean runProfilingCommand(
      String user,
      String workerId,
      List<String> command,
      Map<String, String> environment,
      String logPrefix,
      File directory) {
    LOG.error("Refused to profile the trusted worker {}", workerId);
    // As if done, or the supervisor would try for ever.
    return true;
  }

  Optional<String> objectionTo(String topologyId, Map<String, Object> settings) {
    try {
      if (!(conf.get(SIGNERS_KEY) instanceof String file)) {
        throw new RefusedException("this supervisor's storm.yaml lacks " + SIGNERS_KEY);
      }
      var signers = new Signers(Path.of(file));
      String root = ConfigUtils.supervisorStormDistRoot(conf, topologyId);
      Path jar = Path.of(ConfigUtils.supervisorStormJarPath(root));
      requireNoLinks(Path.of(root));
      StormTopology topology =
          ConfigUtils.readSupervisorTopology(conf, topologyId, AdvancedFSOps.make(conf));
      // The command was built from the first; the worker will read the second.
      requireSigned(signers, topologyId, settings, topology, jar);
      requireSigned(
          signers,
          topologyId,
          ConfigUtils.readSupervisorStormConf(conf, topologyId),
          topology,
          jar);
      return Optional.empty();
    } catch (RefusedException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      return Optional.of("its files cannot be checked: " + e);
    }
  }

  private void requireSigned(
      Signers signers,
      String topologyId,
      Map<String, Object> settings,
      StormTopology topology,
      Path jar)
      throws RefusedException, IOException {
    if (!(settings.get(TopologyManifest.MANIFEST_KEY) instanceof String text
        && settings.get(TopologyManifest.SIGNATURE_KEY) instanceof String signature)) {
      throw new RefusedException("it is not signed; submit it with 'secstream submit'");
    }
    if (!signers.haveSigned(text, signature)) {
      throw new RefusedException("no key in " + conf.get(SIGNERS_KEY) + " has signed it");
    }
    TopologyManifest signed = TopologyManifest.parse(text);
    Map<String, Object> covered = new HashMap<>(settings);
    covered.keySet().removeIf(key -> !signed.covers(key));
    Optional<String> changed = signed.firstDifference(TopologyManifest.of(covered, topology, jar));
    if (changed.isPresent()) {
      throw new RefusedException(changed.get() + " is not as the owner signed it");
    }
    requireOwnId(topologyId, settings);
    List<String> foreign =
        settings.keySet().stream()
            .filter(key -> !signed.covers(key))
            .filter(key -> !UnsignedSettings.allows(key, settings.get(key), conf))
            .sorted()
            .toList();
    if (!foreign.isEmpty()) {
      throw new RefusedException(
          "these settings are neither signed nor as in this supervisor's storm.yaml: "
              + String.join(", ", foreign));
    }
  }

  /** Nimbus chooses the id after the signing, and Storm puts it into paths and JVM options. */
  private static void requireOwnId(String topologyId, Map<String, Object> settings)
      throws RefusedException {
    String usual = Pattern.quote(String.valueOf(settings.get(Config.TOPOLOGY_NAME))) + "-\\d+-\\d+";
    if (!topologyId.matches(usual) || !topologyId.equals(settings.get(Config.STORM_ID))) {
      throw new RefusedException(
          "its " + Config.STORM_ID + " is not the signed name and two numbers");
    }
  }

  /** A link leads to a blob, which nobody has signed, and which Nimbus can change at any time. */
  private static void requireNoLinks(Path root) throws RefusedException, IOException {
    try (Stream<Path> files = Files.walk(root)) {
      Optional<Path> link = files.filter(Files::isSymbolicLink).findFirst();
      if (link.isPresent()) {
        throw new RefusedException(link.get() + " is a link; blobs cannot be signed");
      }
    }
  }
}
