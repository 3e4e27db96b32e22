<script lang="ts">
  import CircleUser from '@lucide/svelte/icons/circle-user';
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import Users from '@lucide/svelte/icons/users';
  import { formatCount } from '../../shared/format';
  import { describeWork, type StoredSignIn } from '../../shared/sign-in';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { formatMoment } from '../wording';
  import { signOut } from './sign-out';

  const NAMED = 5;
  const STANDINGS = {
    current: { tone: 'success', icon: CircleUser, label: 'You' },
    background: { tone: 'info', icon: Users, label: 'In the background' },
    lapsed: { tone: 'warning', icon: CirclePause, label: 'Must sign in again' },
    'other-service': { tone: 'warning', icon: CirclePause, label: 'At another service' },
  } as const;

  const { signIns } = getWorkspace();
  const task = new Task();

  const end = ({ service, userId }: StoredSignIn) =>
    task.run(() => signOut((stored) => stored.service === service && stored.userId === userId));
</script>

<section class="card padded stack" aria-label="Sign-ins on this computer">
  <h2>Sign-ins on this computer</h2>
  <p class="muted small">Work runs under the sign-in of its owner, whoever is at the desk.</p>
  <TaskError {task} />
  <Loaded query={signIns}>
    {#snippet children(all: StoredSignIn[])}
      <ul class="stack">
        {#each all as signIn (`${signIn.service} ${signIn.userId}`)}
          {const { name, email, signedInAt, standing, uploads, folders } = $derived(signIn)}
          {const named = $derived([...uploads, ...folders])}
          {const work = $derived(describeWork(signIn))}
          <li class="row">
            <div class="grow">
              <p class="row">
                <strong class="name">{name || email}</strong><Badge {...STANDINGS[standing]} />
              </p>
              <p class="muted small name">
                {email} · Signed in {formatMoment(signedInAt)}
                {#if standing === 'other-service'}· {signIn.baseUrl}{/if}
              </p>
              <p>
                {#if work && (standing === 'lapsed' || standing === 'other-service')}Waiting:{/if}
                {work || 'No work under way'}
              </p>
              {#each named.slice(0, NAMED) as item, index (index)}
                <p class="muted small name">{item}</p>
              {/each}
              {#if named.length > NAMED}
                <p class="muted small">and {formatCount(named.length - NAMED)} more</p>
              {/if}
            </div>
            <Button aria-label="Sign out {email}" onclick={() => end(signIn)}>Sign out</Button>
          </li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    text-align: left;
  }
  ul {
    margin: 0;
    padding: 0;
  }
  li {
    align-items: flex-start;
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
</style>
