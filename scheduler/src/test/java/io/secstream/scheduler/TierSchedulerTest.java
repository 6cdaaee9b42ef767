package io.secstream.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.scheduler.Rounds.Component;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TierSchedulerTest {
  private static final Component SUM = new Component("sum", null, 3);
  private static final Component DECRYPT = new Component("decrypt", "trusted", 1);

  private final Rounds rounds = new Rounds();

  @Test
  void componentsAndAckersFollowTheirTopology() {
    rounds.supervisor("rented", "cloud", 2);
    rounds.supervisor("owned", "trusted", 2);
    rounds.topology("blind", "cloud", 1, SUM);
    rounds.topology("keyed", "trusted", 1, SUM);
    rounds.schedule();

    assertThat(rounds.workers("blind"))
        .isEqualTo(Map.of("rented:1", List.of("__acker", "sum", "sum", "sum")));
    assertThat(rounds.workers("keyed"))
        .isEqualTo(Map.of("owned:1", List.of("__acker", "sum", "sum", "sum")));
    assertThat(rounds.status("keyed")).isEqualTo("Fully scheduled");
  }

  @Test
  void tiersNeverShareTheOnlyWorker() {
    rounds.supervisor("rented", "cloud", 2);
    rounds.supervisor("owned", "trusted", 2);
    rounds.topology("app", null, 1, SUM, DECRYPT);
    rounds.schedule();

    assertThat(rounds.workers("app"))
        .containsOnlyKeys("rented:1", "owned:1")
        .containsEntry("owned:1", List.of("decrypt"));
  }

  @Test
  void supervisorWithoutATierIsCloudSoTrustedWorkWaits() {
    rounds.supervisor("plain", null, 4);
    rounds.topology("app", "cloud", 2, SUM, DECRYPT);
    rounds.schedule();

    assertThat(rounds.supervisorsOf("app", "sum")).containsExactly("plain");
    assertThat(rounds.supervisorsOf("app", "decrypt")).isEmpty();
    assertThat(rounds.status("app"))
        .isEqualTo(
            "Waiting for a trusted slot for decrypt: no supervisor has secstream.tier: trusted in"
                + " supervisor.scheduler.meta");

    rounds.supervisor("owned", "trusted", 1);
    rounds.schedule();

    assertThat(rounds.supervisorsOf("app", "decrypt")).containsExactly("owned");
    assertThat(rounds.status("app")).isEqualTo("Fully scheduled");
  }

  @Test
  void cloudWorkWaitsRatherThanTakeATrustedSlot() {
    rounds.supervisor("rented", "cloud", 1);
    rounds.supervisor("owned", "trusted", 4);
    rounds.topology("first", "cloud", 1, SUM);
    rounds.topology("second", "cloud", 1, SUM);
    rounds.schedule();

    assertThat(rounds.workers("second")).isEmpty();
    assertThat(rounds.status("second")).endsWith("no cloud supervisor has a free slot");
  }

  @Test
  void workersAreSharedByLoadAndSpreadOverSupervisors() {
    rounds.supervisor("a", "cloud", 4);
    rounds.supervisor("b", "cloud", 4);
    rounds.supervisor("owned", "trusted", 4);
    rounds.topology("app", "cloud", 5, new Component("sum", null, 9), DECRYPT);
    rounds.schedule();

    assertThat(rounds.workers("app")).containsOnlyKeys("a:1", "a:2", "b:1", "b:2", "owned:1");
    assertThat(rounds.workers("app").values())
        .extracting(List::size)
        .containsExactlyInAnyOrder(3, 3, 2, 2, 1);
  }

  @Test
  void topologyShortOfSlotsRunsAndGrowsWhenOneAppears() {
    rounds.supervisor("a", "cloud", 1);
    rounds.topology("app", "cloud", 2, SUM);
    rounds.schedule();

    assertThat(rounds.slots("app")).hasSize(4);
    assertThat(rounds.status("app")).startsWith("Running on 1 of 2 cloud workers");

    rounds.supervisor("b", "cloud", 1);
    rounds.schedule();

    assertThat(rounds.workers("app").values()).extracting(List::size).containsExactly(2, 2);
  }

  @Test
  void onlyTheWorkerOfALostSupervisorMoves() {
    rounds.supervisor("a", "trusted", 1);
    rounds.supervisor("b", "trusted", 1);
    rounds.topology("app", "trusted", 2, SUM);
    rounds.schedule();
    var survivors = new HashMap<>(rounds.slots("app"));
    survivors.values().removeIf(slot -> slot.getNodeId().equals("a"));

    rounds.lose("a");
    rounds.supervisor("another cloud", "cloud", 4);
    rounds.supervisor("c", "trusted", 1);
    rounds.schedule();

    assertThat(rounds.workers("app")).containsOnlyKeys("b:1", "c:1");
    assertThat(rounds.slots("app")).hasSize(4).containsAllEntriesOf(survivors);
  }

  @Test
  void workersLeaveASupervisorThatChangesTier() {
    rounds.supervisor("a", "trusted", 2);
    rounds.supervisor("b", "cloud", 2);
    rounds.topology("keyed", "trusted", 1, SUM);
    rounds.topology("foreign", null, 1, SUM);
    rounds.schedule();

    rounds.supervisor("a", "cloud", 2);
    rounds.supervisor("b", "trusted", 2);
    rounds.schedule();

    assertThat(rounds.supervisorsOf("keyed", "sum")).containsExactly("b");
    assertThat(rounds.supervisorsOf("foreign", "sum")).containsExactly("a");
  }

  @Test
  void workerThatMixesTiersIsSplit() {
    rounds.supervisor("rented", "cloud", 1);
    rounds.supervisor("owned", "trusted", 1);
    rounds.topology("app", "cloud", 1, SUM, new Component("decrypt", null, 1));
    rounds.schedule();

    rounds.topology("app", "cloud", 1, SUM, DECRYPT);
    rounds.schedule();

    assertThat(rounds.supervisorsOf("app", "decrypt")).containsExactly("owned");
    assertThat(rounds.supervisorsOf("app", "sum")).containsExactly("rented");
  }

  @Test
  void unknownTierRefusesThatTopologyAlone() {
    rounds.supervisor("rented", "cloud", 4);
    rounds.topology("typo", "cloud", 1, SUM, new Component("decrypt", "Trusted", 1));
    rounds.topology("fog", "fog", 1, SUM);
    rounds.topology("sound", "cloud", 1, SUM);
    rounds.schedule();

    assertThat(rounds.workers("typo")).isEmpty();
    assertThat(rounds.status("typo"))
        .isEqualTo("Refused: component decrypt has secstream.tier 'Trusted'; use cloud or trusted");
    assertThat(rounds.workers("fog")).isEmpty();
    assertThat(rounds.workers("sound")).hasSize(1);
  }

  @Test
  void supervisorWithAnUnknownTierGetsNoWork() {
    rounds.supervisor("typo", "trustd", 4);
    rounds.topology("app", "cloud", 2, SUM, DECRYPT);
    rounds.topology("foreign", null, 1, SUM);
    rounds.schedule();

    assertThat(rounds.workers("app")).isEmpty();
    assertThat(rounds.workers("foreign")).isEmpty();
    assertThat(rounds.status("app")).contains("unused for an unknown tier name: localhost");
  }

  @Test
  void topologyWithoutATierStaysOffTrustedSupervisors() {
    rounds.supervisor("owned", "trusted", 8);
    rounds.topology("foreign", null, 4, SUM);
    rounds.schedule();

    assertThat(rounds.workers("foreign")).isEmpty();
    assertThat(rounds.status("foreign")).startsWith("Waiting for a cloud slot");

    rounds.supervisor("plain", null, 2);
    rounds.schedule();

    assertThat(rounds.workers("foreign")).containsOnlyKeys("plain:1", "plain:2");
  }

  @Property(tries = 100, seed = "1")
  void tiersHoldAndAssignmentsSettleWhateverSupervisorsDo(@ForAll Random random) {
    var churn = new Rounds();
    churn.topology(
        "app",
        "cloud",
        1 + random.nextInt(8),
        new Component("sum", null, 1 + random.nextInt(9)),
        new Component("decrypt", "trusted", 1 + random.nextInt(9)));
    churn.topology("foreign", null, 1 + random.nextInt(3), SUM);
    Map<String, String> tiers = new HashMap<>();

    for (int round = 0; round < 10; round++) {
      String id = "s" + random.nextInt(5);
      if (random.nextInt(4) == 0) {
        tiers.remove(id);
        churn.lose(id);
      } else {
        String tier = Arrays.asList("cloud", "trusted", null).get(random.nextInt(3));
        tiers.put(id, tier == null ? "cloud" : tier);
        churn.supervisor(id, tier, 3);
      }
      churn.schedule();

      assertThat(churn.supervisorsOf("app", "decrypt"))
          .allMatch(each -> "trusted".equals(tiers.get(each)))
          .hasSizeGreaterThanOrEqualTo(tiers.containsValue("trusted") ? 1 : 0);
      assertThat(churn.supervisorsOf("app", "sum")).allMatch(s -> "cloud".equals(tiers.get(s)));
      assertThat(churn.supervisorsOf("foreign", "sum"))
          .noneMatch(each -> "trusted".equals(tiers.get(each)));
      var settled = churn.slots("app");
      churn.schedule();
      assertThat(churn.slots("app")).isEqualTo(settled);
    }
  }

  @Test
  void hostListsGiveTiersToSupervisorsThatNameNone() {
    rounds.configure(
        Map.of(
            "secstream.trusted.hosts",
            List.of("Vault"),
            "secstream.cloud.hosts",
            List.of("rented")));
    List.of("a-stranger", "rented", "vault").forEach(host -> rounds.supervisorOn(host, null));
    rounds.topology("app", null, 3, SUM, DECRYPT);
    rounds.schedule();

    assertThat(rounds.supervisorsOf("app", "decrypt")).containsExactly("vault");
    assertThat(rounds.workerTiers("app"))
        .isEqualTo(Map.of("rented:1", "cloud", "vault:1", "trusted"));
  }

  @Test
  void aSupervisorsOwnWordDoesNotCountAgainstAList() {
    rounds.configure(Map.of("secstream.trusted.hosts", List.of("vault")));
    rounds.supervisorOn("pretender", "trusted");
    rounds.supervisorOn("vault", "cloud");
    rounds.topology("app", "trusted", 1, DECRYPT);
    rounds.schedule();

    assertThat(rounds.workers("app")).isEmpty();
    assertThat(rounds.status("app"))
        .contains("secstream.trusted.hosts", "do not confirm: pretender, vault");
  }

  @Test
  void aHostOnBothListsIsRefused() {
    Map<String, Object> conf =
        Map.of("secstream.trusted.hosts", List.of("a"), "secstream.cloud.hosts", List.of("a"));
    assertThatThrownBy(() -> rounds.configure(conf)).hasMessageContaining("a is in both");
  }
}
