// What others do in the same GKE projects.
import { MINUTE } from '#src/model/duration.js';
import { STRANGER_LABEL } from './books.js';
import { ZONES } from './scenario.js';

export function createStrangers({ gke, dice, books, referee, count }) {
  const { between, chance, pick } = dice;
  const oddsOfTakenName = pick([0, 0, 0.15]);

  /** GKE's troubles are for Slipway alone. */
  function create(parent, name, labels = {}) {
    const { faults, locations } = gke.settings();
    gke.configure({ faults: [], locations: {} });
    const resourceLabels = { ...labels, [STRANGER_LABEL]: 'yes' };
    void gke.call('CreateCluster', { parent, cluster: { name, initialNodeCount: 1, resourceLabels } });
    gke.configure({ faults, locations });
  }

  function takeName(parent, name) {
    count('NAME_TAKEN');
    create(parent, name);
  }

  return {
    /** One with no labels of Slipway's, one of another Slipway, and one that copies this Slipway's. */
    moveIn(instanceId) {
      const parent = `projects/demo/locations/${ZONES[0]}`;
      create(parent, 'plain');
      create(parent, 'of-another', { 'slipway-instance': 'another', 'slipway-attempt': 'at_copied' });
      create(parent, 'copy', { 'slipway-instance': instanceId, 'slipway-attempt': 'at_copied' });
    },

    /** Sometimes gets in just ahead of a create, which is then refused. */
    beforeCreate({ parent, cluster: { name } }) {
      if (chance(oddsOfTakenName) && !gke.clusters().some((cluster) => cluster.name === name)) takeName(parent, name);
    },

    meddle() {
      const { project, location, name } = pick(books.oursInGke()) ?? {};
      if (!name) return;
      const parent = `projects/${project}/locations/${location}`;
      const act = pick(['startMaintenance', 'startMaintenance', 'vanish', 'vanish', 'breakCluster']);
      if (!gke[act](`${parent}/clusters/${name}`, between(1, 12) * MINUTE) || act === 'startMaintenance') return;
      referee.onTamper(name);
      // GKE's delete takes no precondition, so nothing can save a cluster that appears between the look and the delete.
      const isBeingDeleted = books.held(({ gkeName, state }) => gkeName === name && state === 'DELETING').length > 0;
      if (act === 'vanish' && !isBeingDeleted && chance(0.6)) takeName(parent, name);
    },
  };
}
