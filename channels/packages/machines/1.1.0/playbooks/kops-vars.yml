kops_folder: "{{ kops_home.path }}"
kops_inherits: "(?i)^(PATH|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR))$"
# Both files are named on either cloud: with no name, an SDK would ask the metadata service for the node's identity.
kops_environment:
  - HOME={{ kops_folder }}
  - KUBECONFIG={{ kops_folder }}/kubeconfig
  - AWS_SHARED_CREDENTIALS_FILE={{ kops_folder }}/{{ 'credentials' if kops_state is match('s3') else 'none' }}
  - GOOGLE_APPLICATION_CREDENTIALS={{ kops_folder }}/{{ 'credentials' if kops_state is match('gs') else 'none' }}
  - AWS_EC2_METADATA_DISABLED=true
  - AWS_REGION={{ kops_region }}
  - KOPS_STATE_STORE={{ kops_state }}
kops_unset: "{{ ['-u'] | product(ansible_facts.env | reject('match', kops_inherits)) | flatten }}"
kops: "{{ ['env'] + kops_unset + kops_environment + ['kops'] }}"

# These are known after kops-tasks-find.yml, and tell how the cluster was found.
owner_annotation: addons.x-k8s.io/owner
kops_exists: "{{ kops_stored.rc == 0 }}"
kops_found: "{{ (kops_stored.stdout if kops_exists else '{}') | from_json }}"
found_owner: "{{ kops_found.metadata.annotations[owner_annotation] | default('') }}"
kops_is_ours: "{{ found_owner == kops_owner }}"
