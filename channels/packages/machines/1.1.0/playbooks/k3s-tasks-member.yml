# k3s removes a Node's member when asked by an annotation, and answers by another.
- name: Ask a server that stays
  delegate_to: "{{ groups.control | first | default(inventory_hostname) }}"
  vars:
    kubectl: ["{{ k3s }}", kubectl, --request-timeout=10s]
    # The member's name and the name of the last that was removed, with a bar between them.
    names: '{.metadata.annotations.etcd\.k3s\.cattle\.io/node-name}|{.metadata.annotations.etcd\.k3s\.cattle\.io/removed-node-name}'
    read_names: "{{ kubectl + ['get', 'node', node_name, '--ignore-not-found', '--output=jsonpath=' ~ names] }}"
    no_member: '^$|^\||^(.+)\|\1$'
  block:
    - name: Look for the server's etcd member
      ansible.builtin.command:
        argv: "{{ read_names }}"
      changed_when: false
      register: member

    - name: Ask k3s to remove the etcd member
      ansible.builtin.command:
        argv: "{{ kubectl + ['annotate', 'node', node_name, '--overwrite', 'etcd.k3s.cattle.io/remove=true'] }}"
      changed_when: true
      when: member.stdout is not search(no_member)

    - name: Wait until the etcd member is removed
      ansible.builtin.command:
        argv: "{{ read_names }}"
      changed_when: false
      register: member_now
      until: member_now is succeeded and member_now.stdout is search(no_member)
      retries: 60
      delay: 3
      when: member.stdout is not search(no_member)
