package io.secstream.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.scheduler.internal.TopologyManifest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lays a topology out as a supervisor does after its download, and asks the guard about it. */
class TrustedHostGuardTest {
  private static final String ID = "billing-trusted-1-1700000000";

  @TempDir Path directory;

  private final KeyPair owner = newKey();
  private final TrustedHostGuard guard = new TrustedHostGuard();
  private final Map<String, Object> local = Utils.readDefaultConfig();
  private final Map<String, Object> shipped = Utils.readDefaultConfig();
  private StormTopology topology = topologyOf(new PlanBolt("plan 1"));
  private Path files;
  private Path jar;

  @BeforeEach
  void signAndShip() throws IOException {
    local.put(Config.STORM_LOCAL_DIR, directory.toString());
    local.put(TrustedHostGuard.SIGNERS_KEY, directory.resolve("signers.pem").toString());
    guard.prepare(local);
    trust(newKey(), owner);
    files = Files.createDirectories(Path.of(ConfigUtils.supervisorStormDistRoot(local, ID)));
    jar = Files.writeString(files.resolve("stormjar.jar"), "classes");
    Map<String, Object> own = Map.of(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xss1m");
    shipped.putAll(TopologyManifest.sign("billing-trusted", own, topology, jar, this::sign));
    // What an honest Nimbus changes.
    shipped.put(Config.STORM_ID, ID);
    shipped.put(Config.STORM_LOCAL_DIR, "/var/nimbus");
    shipped.put(Config.TOPOLOGY_KRYO_REGISTER, Map.of());
    topology.get_bolts().get("finish").get_common().set_json_conf("{\"topology.tasks\":1}");
  }

  @Test
  void aWorkerStartsOnlyWhileItsJarIsTheSignedOne() throws Exception {
    assertThat(objection()).isEmpty();
    assertThat(launch()).isZero();
    assertThat(directory.resolve("started")).exists();

    Files.delete(directory.resolve("started"));
    Files.writeString(jar, "other classes");
    assertThat(objection()).contains("the jar is not as the owner signed it");
    assertThat(launch()).isOne();
    assertThat(directory.resolve("started")).doesNotExist();
  }

  @Test
  void aChangedBoltIsRefused() throws IOException {
    topology = topologyOf(new OtherBolt("plan 1"));
    assertThat(objection()).contains("the bolt finish is not as the owner signed it");
  }

  @Test
  void aChangedPlanIsRefused() throws IOException {
    topology = topologyOf(new PlanBolt("plan 2"));
    assertThat(objection()).contains("the bolt finish is not as the owner signed it");
  }

  @Test
  void aSettingAddedToABoltIsRefused() throws IOException {
    topology.get_bolts().get("finish").get_common().set_json_conf("{\"topology.debug\":true}");
    assertThat(objection()).contains("the bolt finish is not as the owner signed it");
  }

  @Test
  void anAddedHookOrDependencyIsRefused() throws IOException {
    StormTopology signed = topology.deepCopy();
    topology.add_to_worker_hooks(ByteBuffer.wrap(new byte[] {1}));
    assertThat(objection().orElseThrow()).contains("hooks");
    topology = signed;
    topology.add_to_dependency_jars("more.jar");
    assertThat(objection().orElseThrow()).contains("dependencies");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "topology.worker.childopts",
        "topology.worker.gc.childopts",
        "topology.worker.logwriter.childopts",
        "topology.environment",
        "topology.classpath",
        "topology.kryo.register",
        "topology.kryo.factory",
        "topology.fall.back.on.java.serialization",
        "topology.blobstore.map",
        "topology.name",
        "storm.id",
        "secstream.guard.signers"
      })
  void aChangedJvmOptionOrOtherSettingIsRefused(String key) throws IOException {
    shipped.put(key, "-Dchanged");
    assertThat(objection().orElseThrow()).contains(key).doesNotContain("-Dchanged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"other-1-1700000000", ID + " -Dchanged"})
  void anIdThatIsNotMadeOfTheSignedNameIsRefused(String id) throws IOException {
    shipped.put(Config.STORM_ID, id);
    assertThat(objection()).isPresent();
    Files.move(files, Path.of(ConfigUtils.supervisorStormDistRoot(local, id)));

    assertThat(guard.objectionTo(id, shipped))
        .contains("its storm.id is not the signed name and two numbers");
  }

  @Test
  void aLinkToABlobIsRefused() throws IOException {
    Files.createSymbolicLink(files.resolve("resources"), directory);
    assertThat(objection().orElseThrow()).contains("resources is a link");
  }

  @Test
  void aSignedSettingCannotBeDropped() throws IOException {
    shipped.remove(Config.TOPOLOGY_WORKER_CHILDOPTS);
    assertThat(objection().orElseThrow()).contains(Config.TOPOLOGY_WORKER_CHILDOPTS);
  }

  @Test
  void anUnsignedTopologyOrAnEditedManifestIsRefused() throws IOException {
    shipped.merge(TopologyManifest.MANIFEST_KEY, " ", (text, more) -> text + " ");
    assertThat(objection().orElseThrow()).startsWith("no key in");
    shipped.remove(TopologyManifest.SIGNATURE_KEY);
    assertThat(objection().orElseThrow()).startsWith("it is not signed");
  }

  @Test
  void aKeyTakenOutOfTheFileCountsNoMore() throws IOException {
    assertThat(objection()).isEmpty();
    trust(newKey());
    assertThat(objection().orElseThrow()).startsWith("no key in");
    Files.delete(directory.resolve("signers.pem"));
    assertThat(objection().orElseThrow()).contains("cannot be read");
  }

  private Optional<String> objection() throws IOException {
    Files.write(files.resolve("stormcode.ser"), Utils.serialize(topology));
    Files.write(files.resolve("stormconf.ser"), Utils.toCompressedJsonConf(shipped));
    return guard.objectionTo(ID, ConfigUtils.readSupervisorStormConf(local, ID));
  }

  private int launch() throws Exception {
    var exit = new CompletableFuture<Integer>();
    List<String> command = List.of("touch", "started");
    guard.launchWorkerProcess(
        "owner",
        ID,
        shipped,
        1,
        "worker",
        command,
        Map.of(),
        "worker",
        exit::complete,
        directory.toFile());
    return exit.get(30, TimeUnit.SECONDS);
  }

  private void trust(KeyPair... keys) throws IOException {
    var pem = new StringBuilder();
    for (KeyPair key : keys) {
      pem.append("-----BEGIN PUBLIC KEY-----\n")
          .append(Base64.getMimeEncoder().encodeToString(key.getPublic().getEncoded()))
          .append("\n-----END PUBLIC KEY-----\n");
    }
    Files.writeString(directory.resolve("signers.pem"), pem);
  }

  private byte[] sign(byte[] manifest) {
    try {
      Signature signer = Signature.getInstance("SHA256withECDSA");
      signer.initSign(owner.getPrivate());
      signer.update(manifest);
      return signer.sign();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private static StormTopology topologyOf(PlanBolt bolt) {
    var builder = new TopologyBuilder();
    builder.setSpout("input", new IdleSpout());
    builder.setBolt("finish", bolt).shuffleGrouping("input");
    return builder.createTopology();
  }

  private static final class OtherBolt extends PlanBolt {
    OtherBolt(String planDigest) {
      super(planDigest);
    }
  }

  private static class PlanBolt extends BaseRichBolt {
    final String planDigest;

    PlanBolt(String planDigest) {
      this.planDigest = planDigest;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      context.setTaskData("plan", planDigest);
    }

    @Override
    public void execute(Tuple tuple) {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
